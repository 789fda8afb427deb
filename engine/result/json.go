package result

import (
	"encoding/json"
	"io"

	"example.com/rggbench/engine/input"
)

// Encode writes r as one indented JSON object of the current [Format].
func (r *Result) Encode(w io.Writer) error {
	return r.encode(w, nil)
}

// encode also lists the files that are saved with the result.
func (r *Result) encode(w io.Writer, files []string) error {
	saved := struct {
		Result
		manifest
	}{*r, manifest{files}}
	saved.Format = Format
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(saved)
}

// Decode returns the result that [Result.Encode] of this or an earlier release
// wrote. Anything else is an input error, to which the caller adds the file's name.
func Decode(data []byte) (*Result, error) {
	// The version comes first, as a later format may give a field another type.
	var version struct{ Format int }
	if err := json.Unmarshal(data, &version); err != nil {
		return nil, input.Errorf("not a result: %w", err)
	}
	if version.Format < 1 {
		return nil, input.Errorf("not a result: it has no format version")
	}
	if version.Format > Format {
		return nil, input.Errorf("the result has format %d and this release reads up to %d: use a newer rggbench", version.Format, Format)
	}
	r := new(Result)
	if err := json.Unmarshal(data, r); err != nil {
		return nil, input.Errorf("not a result: %w", err)
	}
	return r, nil
}
