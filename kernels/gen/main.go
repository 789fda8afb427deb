// Command gen writes the amd64 assembly of package kernels. Every kernel is
// described once, for any vector width; the portable twins say what each computes.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

func main() {
	flags := flag.NewFlagSet("gen", flag.ExitOnError) // avo has taken the global one
	out := flags.String("out", "..", "directory of package kernels")
	_ = flags.Parse(os.Args[1:]) // exits on an error
	for _, set := range []isa{{"AVX2", 32}, {"AVX512", 64}} {
		if err := write(*out, "kernels", set, describe); err != nil {
			log.Fatalf("%s: %v", set.name, err)
		}
	}
	if err := write(filepath.Join(*out, "ars"), "ars", isa{"AESNI", 16}, (*generator).encrypt); err != nil {
		log.Fatal(err)
	}
}

func describe(g *generator) {
	for _, s := range shapes {
		g.sample(s)
	}
	g.lead(g.isa)
	if !g.wide() {
		g.lead(isa{"AESNI", 16}) // AVX2 and AVX-512 do not imply VAES
	}
	g.transpose()
	g.countRows()
	g.split()
	g.accumulate()
	g.drain()
	g.recur()
	g.dots()
	g.combine()
	if !g.wide() {
		g.measure()
		g.round()
		g.mulPairs()
		g.advancePairs()
		g.addScaled()
		g.likelihood()
	}
}

// evexOnly matches the registers that avo hands out silently once sixteen are live.
var evexOnly = regexp.MustCompile(`\b(Z\d+|K\d|[XY](1[6-9]|[23]\d))\b`)

func write(dir, pkg string, set isa, describe func(*generator)) error {
	g := &generator{Context: build.NewContext(), isa: set}
	g.ConstraintExpr("!purego")
	describe(g)
	file, err := g.Result()
	if err != nil {
		return err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return err
	}
	config := printer.Config{Name: "kernels/gen", Pkg: pkg}
	for suffix, p := range map[string]printer.Printer{".s": printer.NewGoAsm(config), ".go": printer.NewStubs(config)} {
		text, err := p.Print(file)
		if err != nil {
			return err
		}
		if register := evexOnly.Find(text); register != nil && !g.wide() {
			return fmt.Errorf("a kernel uses %s, which needs AVX-512", register)
		}
		if err := os.WriteFile(filepath.Join(dir, set.file()+suffix), text, 0o644); err != nil { //nolint:gosec // source code is world-readable
			return err
		}
	}
	return nil
}
