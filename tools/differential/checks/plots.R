# What R drew, read from its display list, in the words of `describe` in plots.py.
describe <- function(drawing, without = "") {
  pdf(NULL, 40, 40)
  on.exit(dev.off())
  dev.control("enable")
  par(mfrow = c(6, 6))
  # Slips inside R's plot methods: max() of nothing on the way to an error, and contours beyond a leverage of one.
  withCallingHandlers(drawing, warning = function(w) {
    if (grepl("^(no non-missing arguments|NaNs produced)", conditionMessage(w))) invokeRestart("muffleWarning")
  })
  items <- lapply(recordPlot()[[1]], function(item) as.list(item[[2]]))
  kinds <- vapply(items, function(item) if (is.list(item[[1]])) sub("C_", "", item[[1]]$name) else "", "")

  describe_panel <- function(items, kinds) {
    of <- function(kind) lapply(items[kinds == kind], `[`, -1)
    window <- of("plot_window")[[1]]
    plot.new()
    do.call(plot.window, c(window[1:3], Filter(length, window[intersect(names(window), c("xaxs", "yaxs"))])))
    usr <- par("usr")
    across <- function(x) grconvertX(x, "user", "npc")
    up <- function(y) grconvertY(y, "user", "npc")
    shares <- function(x) sprintf("%.4f", round(x + 1e-9, 4) + 0)
    cloud <- function(x, y) {
      x <- across(x); y <- up(y); kept <- is.finite(x + y); x <- x[kept]; y <- y[kept]
      if (length(x)) paste(c(length(x), shares(c(mean(x), mean(y), mean(x * y)))), collapse = " ")
    }
    pooled <- function(parts, x, y) cloud(as.numeric(unlist(lapply(parts, x))), as.numeric(unlist(lapply(parts, y))))
    typed <- function(types) Filter(function(a) a[[2]] %in% types && !anyNA(a[[3]]), of("plotXY"))
    ticks <- function(side) {
      axes <- Filter(function(a) a[[1]] == side && !identical(a[[c("xaxt", "yaxt")[side]]], "n"), of("axis"))
      unlist(lapply(axes, function(a) shares(sort(Filter(function(at) at >= -1e-9 && at <= 1 + 1e-9,
        (if (side == 1) across else up)(if (is.null(a[[2]])) axTicks(side) else a[[2]]))))))
    }
    titles <- function(i) Filter(nzchar, unlist(lapply(of("title"), function(a) as.character(a[[i]]))))
    labels <- unlist(lapply(of("text"), function(a) trimws(a[[2]])))
    corners <- function(a, i) do.call(cbind, a[1:4])[, i]
    lines <- list(
      limits = sprintf("%.5g", usr), xticks = ticks(1), yticks = ticks(2), xlab = titles(3), ylab = titles(4),
      points = pooled(typed(c("p", "b", "o")), function(a) a[[1]]$x, function(a) a[[1]]$y),
      lines = pooled(typed(c("l", "b", "o", "s")), function(a) a[[1]]$x, function(a) a[[1]]$y),
      spikes = pooled(typed("h"), function(a) a[[1]]$x, function(a) a[[1]]$y),
      segments = pooled(of("segments"), function(a) corners(a, c(1, 3)), function(a) corners(a, c(2, 4))),
      bars = pooled(of("rect"), function(a) corners(a, c(1, 3, 3, 1)), function(a) corners(a, c(2, 2, 4, 4))),
      h = shares(sort(up(as.numeric(unlist(lapply(of("abline"), `[[`, 3)))))),
      v = shares(sort(across(as.numeric(unlist(lapply(of("abline"), `[[`, 4)))))),
      sloped = unlist(lapply(of("abline"), function(a) shares((a[[1]] + a[[2]] * usr[1:2] - usr[3]) / diff(usr[3:4])))),
      text = sort(setdiff(as.character(labels), "Cook's distance"), method = "radix")
    )
    lines <- Filter(length, lines[setdiff(names(lines), strsplit(without, " ")[[1]])])
    writeLines(c(paste0(names(lines), ": ", vapply(lines, paste, "", collapse = " ")), ""))
  }

  for (rows in split(seq_along(items), cumsum(kinds == "plot_new"))) {
    if ("plot_window" %in% kinds[rows]) describe_panel(items[rows], kinds[rows])
  }
}
