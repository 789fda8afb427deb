package model

import (
	"math"
	"strconv"
	"strings"

	"example.com/rggbench/engine/input"
)

// family is a named link with one parameter.
type family struct {
	example string
	link    func(value float64) Link
}

var families = map[string]family{
	"threshold": {"0.1", func(v float64) Link { return Threshold{v} }},
	"logistic":  {"-5", func(v float64) Link { return Logistic{v} }},
	"powerlaw":  {"0.001", func(v float64) Link { return PowerLaw{v} }},
	"constant":  {"0.2", func(v float64) Link { return Constant{v} }},
}

// ParseLink returns the link spelt threshold:τ, logistic:r, linear, powerlaw:α
// or constant:p. It opens no file; engine.ParseLink adds table:FILE.
func ParseLink(text string) (Link, error) {
	name, number, hasValue := strings.Cut(text, ":")
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "linear" {
		if hasValue {
			return nil, input.Errorf("link %q: linear takes no value", text)
		}
		return Linear{}, nil
	}
	if name == "table" {
		return nil, input.Errorf("link %q needs a file of (t, f) pairs, as in table:link.csv", text)
	}
	f, known := families[name]
	if !known {
		return nil, input.Errorf("unknown link %q: use threshold:TAU, logistic:R, linear, powerlaw:ALPHA, constant:P or table:FILE", text)
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil {
		return nil, input.Errorf("link %q needs a number, as in %s:%s", text, name, f.example)
	}
	link := f.link(value + 0) // −0 is 0
	return link, ValidateLink(link)
}

// ValidateLink returns an input error if link is missing, or is built in and
// has a parameter out of range.
func ValidateLink(link Link) error {
	valid, rule := true, ""
	switch l := link.(type) {
	case nil:
		return input.Errorf("the model has no link")
	case Threshold:
		valid, rule = 0 <= l.Tau && l.Tau < 1, "tau must be at least 0 and below 1"
	case Logistic:
		valid, rule = within(l.R, -math.MaxFloat64, math.MaxFloat64), "r must be a finite number"
	case PowerLaw:
		valid, rule = 0 < l.Alpha && l.Alpha <= math.MaxFloat64, "alpha must be a finite number above 0"
	case Constant:
		valid, rule = within(l.P, 0, 1), "p must lie between 0 and 1"
	}
	if !valid {
		return input.Errorf("link %v: %s", link, rule)
	}
	return nil
}

// within reports whether lo ≤ x ≤ hi, which NaN is not.
func within(x, lo, hi float64) bool { return lo <= x && x <= hi }

// TableFile returns the file of a link spelt table:FILE, or nothing for any other.
func TableFile(text string) string {
	name, file, _ := strings.Cut(text, ":")
	if !strings.EqualFold(strings.TrimSpace(name), "table") {
		return ""
	}
	return strings.TrimSpace(file)
}
