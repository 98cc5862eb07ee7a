# Writes the files that test_rfiles.py reads. Run it in this folder.
d <- data.frame(
  x = c(1.5, NA, NaN), i = c(1L, NA, 100000L), s = c("é", NA, "NA"),
  f = factor(c("b", NA, "a"), levels = c("b", "z", "a")), o = ordered(c("lo", "hi", "lo"), c("lo", "hi")),
  l = c(TRUE, NA, FALSE), day = as.Date("2020-01-01") + c(0, 1, NA),
  time = as.POSIXct("2020-01-01 10:00", tz = "UTC") + c(0, 60, NA)
)
d$z <- scale(1:3)
saveRDS(d, "frame.rds")
named <- c(a = 1, b = 2)
grid <- matrix(1:4, 2, dimnames = list(c("a", "b"), NULL))
parts <- list(a = 1, b = "x")
picked.rows <- cars[c(5, 2), ]
labelled <- head(mtcars[1:3], 2)
tibble <- tibble::tibble(a = 1:2)
formula <- y ~ x
save(named, grid, parts, picked.rows, labelled, tibble, formula, file = "objects.RData", compress = "xz")
writeLines(capture.output(d, named, grid, parts, picked.rows, labelled), "printed.txt")
