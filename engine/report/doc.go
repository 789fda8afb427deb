// Package report turns results into tables, figures and a page: [Write] for
// the store of a sweep, and [Figures] for a single result. It may import sweep
// and the packages below it; of the engine, only paper imports it.
package report
