// Package accuracy holds the tests of the estimators' accuracy, through the
// engine's front door. They take a few seeded cases by default. With the flag
// -whole, as `make accuracy` gives it, they take every case and print each figure.
package accuracy
