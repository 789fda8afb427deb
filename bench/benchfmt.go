package bench

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"
)

// WriteBenchfmt writes every sample in Go's benchmark format, which benchstat reads.
func (r *Report) WriteBenchfmt(w io.Writer) error {
	m, out := r.Machine, benchfmt.NewWriter(w)
	var config []benchfmt.Config
	for _, c := range [][2]string{
		{"goos", m.OS}, {"goarch", m.Arch}, {"cpu", m.CPU}, {"blas", m.BLAS.String()}, {"version", m.Version}, {"d", fmt.Sprint(r.D)},
	} {
		config = append(config, benchfmt.Config{Key: c[0], Value: []byte(c[1]), File: true})
	}
	var err error
	write := func(name string, values ...benchfmt.Value) {
		line := benchfmt.Result{Config: config, Name: benchfmt.Name(name), Iters: 1}
		for _, v := range values {
			if v.Value != 0 {
				line.Values = append(line.Values, v)
			}
		}
		err = errors.Join(err, out.Write(&line))
	}
	for _, m := range r.Measurements {
		for _, t := range m.Samples {
			rates := r.rates(m, t.Seconds)
			write(fmt.Sprintf("%s/n=%d", m.name(), m.N), value(1e9*t.Seconds, "ns/op"),
				value(rates.Pairs, "pairs/s"), value(rates.Edges, "edges/s"), value(rates.Entries, "entries/s"),
				value(rates.GFLOPS, "GFLOP/s"), value(rates.Share, "of-ceiling"), value(float64(t.PeakBytes), "peak-B"))
		}
	}
	for _, c := range r.Ceilings {
		for _, rate := range c.Rates {
			write(c.name(), value(rate, c.Unit))
		}
	}
	return err
}

// value keeps five digits.
func value(x float64, unit string) benchfmt.Value {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 5, 64), 64)
	return benchfmt.Value{Value: x, Unit: unit}
}

// name is like "Degrees/link=linear/kernel=avx2/threads=2".
func (s Series) name() string {
	name := strings.ToUpper(s.Phase[:1]) + s.Phase[1:]
	if s.Link != "" {
		// In a name, a slash starts a key and a space ends it.
		name += "/link=" + strings.Join(strings.Fields(strings.ReplaceAll(s.Link, "/", " ")), "_")
	}
	if s.Kernel != "" {
		name += "/kernel=" + s.Kernel
	}
	return fmt.Sprintf("%s/threads=%d", name, s.Threads)
}
