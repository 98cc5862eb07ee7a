# Prints the outputs that the grading tests read: Rscript r_outputs.R > r_outputs.txt
options(useFancyQuotes=FALSE)
out <- function(name, code, width=80) { options(width=width); cat("=== ", name, "\n", sep=""); print(code) }
m <- lm(mpg ~ wt + hp, mtcars)
wide <- lm(mpg ~ wt * hp + poly(qsec, 2) + factor(cyl), mtcars)
out("summary", summary(m)); out("anova", anova(m)); out("confint", confint(m)); out("coef", coef(m))
out("t.test", t.test(residuals(m)))
out("t.test of other noise", t.test(rev(residuals(m)) * 3 / 3 + 1e-15))
out("small p-value", cor.test(mtcars$wt, mtcars$mpg))
out("small coefficient", summary(lm(mpg ~ I(wt * 1e15), mtcars)))
out("centred", summary(lm(scale(mpg) ~ scale(wt), mtcars)))
out("orthogonal", vcov(lm(mpg ~ poly(wt, 2), mtcars)))
out("leverage one", residuals(lm(mpg ~ factor(carb), data.frame(mtcars[26:32,], row.names=NULL))))
out("AIC", AIC(m, wide))
for (w in c(40, 80, 300)) {
 out(paste("model at", w), wide, w); out(paste("residuals at", w), residuals(m), w); out(paste("numbered at", w), residuals(lm(dist~speed,cars))[1:20], w)
 out(paste("vector at", w), cars$dist, w); out(paste("frame at", w), head(mtcars), w); out(paste("matrix at", w), vcov(wide)[1:4,], w); out(paste("design at", w), model.matrix(wide)[1:3,], w)
 out(paste("table at", w), summary(wide), max(w, 50))
}
