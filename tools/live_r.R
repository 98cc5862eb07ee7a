# Runs the snippets of a JSON request as the console would, and writes what each printed, warned and raised.
local({
  suppressPackageStartupMessages({
    library(splines); library(MASS); library(lmtest); library(sandwich); library(car); library(leaps); library(broom)
  })
  paths <- commandArgs(trailingOnly = TRUE)
  options(useFancyQuotes = FALSE)
  pdf(NULL)

  # datarium's marketing comes from the bundled copy.
  attach(name = "rlm", warn.conflicts = FALSE, what = list(data = function(name, ...) {
    name <- as.character(substitute(name))
    if (name == "marketing") assign(name, read.csv(paths[3]), globalenv()) else utils::data(list = name, ...)
    invisible(name)
  }))

  # dplyr wraps a warning from inside broom in lines about broom's own code, and marks the warning itself with "!".
  lines_of <- function(warning) {
    lines <- strsplit(conditionMessage(warning), "\n")[[1]]
    if (any(grepl("^There .* in `dplyr::", lines))) substring(lines[startsWith(lines, "! ")], 3) else lines
  }

  run_snippet <- function(code) {
    warned <- character()
    error <- ""
    out <- rawConnection(raw(), "w")
    # R loops for ever on a few degenerate inputs.
    setTimeLimit(cpu = 20, transient = TRUE)
    on.exit({
      setTimeLimit()
      close(out)
    })
    sink(out)
    tryCatch(
      withCallingHandlers(
        for (statement in parse(text = code, keep.source = FALSE)) {
          result <- withVisible(eval(statement, globalenv()))
          if (result$visible) print(result$value)
        },
        warning = function(w) {
          warned <<- c(warned, lines_of(w))
          invokeRestart("muffleWarning")
        },
        message = function(m) invokeRestart("muffleMessage")
      ),
      error = function(e) error <<- trimws(conditionMessage(e))
    )
    sink()
    text <- rawToChar(rawConnectionValue(out))
    Encoding(text) <- "UTF-8"
    list(out = text, warnings = I(unique(warned)), error = error)
  }

  run_session <- function(snippets) {
    saved <- options()
    on.exit({
      options(saved)
      RNGkind("default", "default", "default")
      rm(list = ls(globalenv()), envir = globalenv())
    })
    lapply(snippets, run_snippet)
  }

  jsonlite::write_json(lapply(jsonlite::read_json(paths[1]), run_session), paths[2], auto_unbox = TRUE)
})
