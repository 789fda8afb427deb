package result

// Where the value of ν came from.
const (
	NuGiven   = "given"
	NuFitted  = "fitted"
	NuAssumed = "assumed"
)

// Parameter is a fitted number. Its standard error is nil if the graph only bounds it.
type Parameter struct {
	Name          string   `json:"name"` // tau, r, alpha or nu
	Value         float64  `json:"value"`
	StandardError *float64 `json:"standard_error,omitempty"`
}

// Candidate is a dimension that was tried, and the gap round its window.
type Candidate struct {
	D     int     `json:"d"`
	Score float64 `json:"score"`
}

// Tail is the exponent a in P(degree ≥ k) ∝ k⁻ᵃ, over degrees From to To.
type Tail struct {
	Fitted        float64 `json:"fitted"`
	StandardError float64 `json:"standard_error"`
	Predicted     float64 `json:"predicted"` // by the model, over the same degrees
	Limit         float64 `json:"limit"`     // as α → 0 and n → ∞
	From          int     `json:"from"`
	To            int     `json:"to"`
}

// Verdict tells whether the model fits an observed graph. A check that cannot be made is nil.
type Verdict struct {
	Fits         *bool     `json:"fits"` // nil if nothing contradicts the model, but no geometry shows
	Reason       string    `json:"reason"`
	DirectionLaw *Check    `json:"direction_law,omitempty"`
	DegreeLaw    *Check    `json:"degree_law,omitempty"`
	Eigenvalue   *Check    `json:"eigenvalue,omitempty"`
	Link         *Check    `json:"link,omitempty"`
	LinkBins     []LinkBin `json:"empirical_link,omitempty"`
}

// Check compares a graph with the model.
type Check struct {
	Passed   bool    `json:"passed"`
	Distance float64 `json:"distance"`
	Limit    float64 `json:"limit"`
}

// LinkBin describes the pairs whose estimated inner products lie in one interval.
type LinkBin struct {
	T         float64  `json:"t"`     // their mean inner product
	Share     float64  `json:"share"` // of all pairs
	Frequency float64  `json:"frequency"`
	Expected  *float64 `json:"expected,omitempty"` // their mean f(t), if the link is known
}
