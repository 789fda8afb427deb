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
	// The machine is a comment: as configuration, it would keep benchstat from comparing two machines.
	_, err := fmt.Fprintf(w, "# rggbench %s on %s, %s/%s, with %v\n", r.Machine.Version, r.Machine.CPU, r.Machine.OS, r.Machine.Arch, r.Machine.BLAS)
	out, config := benchfmt.NewWriter(w), []benchfmt.Config{{Key: "d", Value: []byte(strconv.Itoa(r.D)), File: true}}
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
