package report_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"example.com/rggbench/engine/report"
	"example.com/rggbench/engine/sweep"
)

// Sweep a plan, and read the rate at which an error falls with n.
func ExampleWrite() {
	ctx := context.Background()
	plan, err := sweep.ParsePlan("plan.toml", strings.NewReader("n = [500, 2000]\nlink = 'logistic:-5'\nreplicates = 4"))
	if err != nil {
		log.Panic(err)
	}
	dir, err := os.MkdirTemp("", "study")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)

	if _, err := sweep.Execute(ctx, plan, dir, sweep.Options{}); err != nil {
		log.Panic(err)
	}
	r, err := report.Write(ctx, dir, report.Options{})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(r.Tally())
	for _, rate := range r.Rates {
		if rate.Measure == "errors.gram.corrected" {
			fmt.Printf("rate %.1f\n", rate.Rate)
		}
	}
	// Output:
	// 8 of 8 planned runs finished, 0 failed, 0 missing
	// rate -0.5
}
