# Writes R's classic data sets, and the index of their types, into datasets/: Rscript tools/export_datasets.R
names <- c("mtcars", "cars", "iris", "trees", "women", "faithful", "airquality", "swiss", "longley", "stackloss",
           "anscombe", "LifeCycleSavings", "attitude", "PlantGrowth", "ToothGrowth", "InsectSprays", "warpbreaks",
           "npk", "chickwts", "ChickWeight", "USArrests", "pressure", "rock", "esoph")

shortest_exact <- function(x) ifelse(as.numeric(as.character(x)) == x, as.character(x), sprintf("%.17g", x))

describe_column <- function(x) if (is.factor(x)) list(levels = levels(x), ordered = is.ordered(x)) else typeof(x)

export <- function(name) {
  frame <- as.data.frame(get(name, "package:datasets"))
  named <- !identical(rownames(frame), as.character(seq_len(nrow(frame))))
  cells <- lapply(frame, function(x) if (is.double(x)) shortest_exact(x) else as.character(x))
  if (named) cells <- c(list(row = rownames(frame)), cells)
  write.csv(list2DF(cells), file.path("datasets", paste0(name, ".csv")), row.names = FALSE, quote = FALSE)
  list(row_names = named, columns = lapply(frame, describe_column))
}

marketing <- list(row_names = FALSE, columns = lapply(read.csv("datasets/marketing.csv"), describe_column))
index <- c(list(marketing = marketing), sapply(names, export, simplify = FALSE))
entries <- sprintf('  "%s": %s', names(index), vapply(index, jsonlite::toJSON, "", auto_unbox = TRUE))
writeLines(c("{", paste(entries, collapse = ",\n"), "}"), "datasets/index.json")
