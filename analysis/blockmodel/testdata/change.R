# Simulates series of networks in which the pair 0-1 changes, and writes them to change.json with R's test of that change: glm's
# coefficient for it, and its dyadic-robust error from literally deleting each node from every period. It does the same for
# the pair 2-3, which does not change, and for a term.
#
#   Rscript change.R
library(jsonlite)
set.seed(16)
groups <- 5
size <- 14
n <- groups * size
block <- rep(seq_len(groups) - 1, each = size)

# Each node has a liking of each group that lasts, and one that is new in each period.
draw <- function(case) {
  lasting <- matrix(rnorm(n * groups, sd = case$lasting), n)
  dyads <- expand.grid(i = 1:n, j = 1:n)
  dyads <- if (case$shape == "undirected") dyads[dyads$i < dyads$j, ] else dyads[dyads$i != dyads$j, ]
  do.call(rbind, lapply(seq_len(case$periods), function(period) {
    present <- runif(n) > case$absent & !(case$periods > 2 & period == 2 & block == 4)
    d <- dyads[present[dyads$i] & present[dyads$j], ]
    liking <- lasting + rnorm(n * groups, sd = case$passing)
    activity <- rnorm(groups, sd = 0.2)
    d <- transform(d, period = period, r = block[i], s = block[j], same = as.numeric(i %% 2 == j %% 2))
    d$changed <- as.numeric(d$r == 0 & d$s == 1 & period > case$periods / 2)
    eta <- with(d, -1.1 + 0.7 * (r == s) + activity[r + 1] + activity[s + 1] + liking[cbind(i, s + 1)] + liking[cbind(j, r + 1)] +
      case$change * changed + case$term * 0.4 * period * same)
    d$y <- if (case$family == "poisson") pmin(9, rpois(nrow(d), exp(eta))) else rbinom(nrow(d), 1, plogis(eta))
    d
  }))
}

dummies <- function(x, levels = unique(x)) outer(x, levels, "==") + 0

# The design of the model in which only the activities, the term and the pair 0-1 differ between periods.
design <- function(d, case) {
  from <- paste(d$period, if (case$effects == "node") d$i else d$r)
  to <- paste(d$period, if (case$effects == "node") d$j else d$s)
  ends <- unique(c(from, to))
  activities <- if (case$shape == "undirected") dummies(from, ends) + dummies(to, ends) else cbind(dummies(from), dummies(to))
  term <- if (case$term) cbind(d$same * (d$period == 2), d$same)
  cbind(d$changed, term, activities, dummies(paste(d$r, d$s)))
}

answer <- function(d, case, x, column) {
  independent <- qr(x)
  x <- x[, independent$pivot[seq_len(independent$rank)]]
  family <- if (case$family == "poisson") poisson() else binomial()
  fit <- glm.fit(x, d$y, family = family)
  # The sandwich takes all that two nodes have with each other, both ways and in every period, as one unit.
  influence <- (d$y - fit$fitted.values) * x %*% solve(crossprod(x * sqrt(fit$weights)))[, column]
  dyad <- sum(rowsum(influence, paste(pmin(d$i, d$j), pmax(d$i, d$j)))^2)
  without <- sapply(1:n, function(node) {
    kept <- d$i != node & d$j != node
    glm.fit(x[kept, ], d$y[kept], family = family, etastart = fit$linear.predictors[kept])$coefficients[column]
  })
  jackknife <- sum(tapply(without, block, function(b) sum((b - mean(b))^2))) * (size - 1) / size
  list(estimate = fit$coefficients[[column]], se = sqrt(max(dyad, jackknife - dyad)))
}

# A period is a row of digits for each node, with a dot for a pair that is not a dyad.
rows <- function(d) {
  cells <- matrix(".", n, n)
  cells[cbind(d$i, d$j)] <- d$y
  apply(cells, 1, paste, collapse = "")
}

usual <- list(shape = "undirected", family = "poisson", effects = "block", periods = 2, absent = 0, lasting = 0.4, passing = 0.2,
  change = 1.5, term = FALSE)
cases <- list(
  paired = list(),
  overlapping = list(absent = 0.1),
  directed = list(shape = "directed", term = TRUE),
  ties = list(family = "bernoulli", effects = "node", lasting = 0, passing = 0, change = 2, term = TRUE),
  step = list(periods = 4)
)
answers <- lapply(cases, function(differences) {
  case <- modifyList(usual, differences)
  d <- draw(case)
  x <- design(d, case)
  out <- case[c("shape", "family", "effects")]
  out$periods <- unname(lapply(split(d, d$period), rows))
  out$pair <- answer(d, case, x, 1)
  if (case$periods == 2) out$steady <- answer(d, case, cbind(d$r == 2 & d$s == 3 & d$period == 2, x), 1)
  if (case$term) out$term <- answer(d, case, x, 2)
  out
})
write_json(answers, "change.json", auto_unbox = TRUE, digits = 6, pretty = TRUE)
