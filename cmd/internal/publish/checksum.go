package publish

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// digest hashes a file without regard to line ends, which git changes on Windows.
func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(withUnixLines(data))) }

func withUnixLines(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }

// A comment is how a format opens and closes text that its readers skip.
type comment struct{ open, close string }

var (
	markupComment = comment{"<!-- ", " -->"} // of Markdown and HTML
	texComment    = comment{"% ", ""}        // of LaTeX and BibTeX
	zipComment    = comment{}                // the end of an archive, which Word drops when it saves the file
)

func (c comment) start() string {
	return "\n" + c.open + "Written by blockfit, which will not replace this file once it is edited. "
}

// checksum is the comment with the digest of some content.
func (c comment) checksum(content []byte) string { return c.start() + digest(content) + c.close + "\n" }

func (c comment) withChecksum(content []byte) []byte {
	return append(slices.Clip(content), c.checksum(content)...)
}

// checksumHolds reports whether a file is as [comment.withChecksum] left it.
func (c comment) checksumHolds(data []byte) bool {
	end := bytes.LastIndex(data, []byte(c.start()))
	return end >= 0 && string(withUnixLines(data[end:])) == c.checksum(bytes.TrimSuffix(data[:end], []byte("\r")))
}

// A manifest holds the digest of each figure in a folder, by name.
type manifest map[string]string

const manifestName = ".blockfit"

func isManifest(data []byte) bool {
	return regexp.MustCompile(`^([0-9a-f]{64} \S+\n)*$`).Match(withUnixLines(data))
}

func readManifest(folder string) (manifest, error) {
	data, err := os.ReadFile(filepath.Join(folder, manifestName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	m := manifest{}
	for line := range strings.Lines(string(data)) {
		if fields := strings.Fields(line); len(fields) == 2 && fields[1] == filepath.Base(fields[1]) {
			m[fields[1]] = fields[0]
		}
	}
	return m, err
}

func (m manifest) bytes() (data []byte) {
	for _, name := range slices.Sorted(maps.Keys(m)) {
		data = fmt.Appendf(data, "%s %s\n", m[name], name)
	}
	return data
}
