/** Time R's lm and nls in webR, as api_in_pyodide.py times ours. */
import { WebR } from "webr";

const webR = new WebR();
await webR.init();
await webR.evalRVoid(`
  set.seed(${Number(process.argv[2])})
  diagnosed <- function(fit) list(summary(fit), hatvalues(fit), cooks.distance(fit))
  milliseconds <- function(work) {
    work()
    times <- c()
    while (length(times) < 3 || sum(times) < 0.5) {
      started <- as.numeric(Sys.time())
      # R's clock is too coarse here for one small fit.
      for (i in seq_len(repeats)) work()
      times <- c(times, as.numeric(Sys.time()) - started)
    }
    1000 * median(times) / repeats
  }`);

const models = {
  line: "y ~ X1",
  cubic: "y ~ X1 + I(X1^2) + I(X1^3)",
  "ten predictors": "y ~ X1 + X2 + X3 + X4 + X5 + X6 + X7 + X8 + X9 + X10",
  "25 groups with their own slopes": "y ~ X1 * g",
};
const times = Object.fromEntries(Object.keys(models).map((model) => [model, {}]));
for (const rows of [50, 200, 1000, 10_000, 1_000_000]) {
  await webR.evalRVoid(`
    data <- data.frame(matrix(runif(10 * ${rows}, 0, 10), ncol = 10))
    data$y <- 3 + 2 * data$X1 + rnorm(${rows})
    data$g <- factor(rep_len(paste0("g", 0:24), ${rows}))
    repeats <- ${rows > 10_000 ? 1 : 10}`);
  for (const [model, formula] of Object.entries(models)) {
    times[model][rows] = await webR.evalRNumber(
      `milliseconds(function() diagnosed(lm(${formula}, data)))`,
    );
  }
}

// nls starts at the true values.
const curves = {
  exponential: ["a * exp(b * x)", "a = 20, b = -0.2"],
  "michaelis-menten": ["v * x / (k + x)", "v = 9, k = 2"],
  "dose-response": ["a + (d - a) / (1 + (e / x)^h)", "a = 1, d = 9, e = 4, h = 3"],
};
for (const [curve, [formula, start]] of Object.entries(curves)) {
  times[curve] = {};
  for (const rows of [50, 10_000]) {
    times[curve][rows] = await webR.evalRNumber(`
      repeats <- 10
      x <- runif(${rows}, 1, 10)
      y <- with(list(${start}), ${formula}) + rnorm(${rows}, 0, 0.2)
      milliseconds(function() summary(nls(y ~ ${formula}, start = list(${start}))))`);
  }
}
console.log(JSON.stringify(times));
webR.close();
