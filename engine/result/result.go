package result

import "gonum.org/v1/gonum/mat"

// Format is the version of the JSON encoding of a [Result].
const Format = 1

// Result is what one job found. What does not apply to the job is left zero,
// and is left out of the JSON.
type Result struct {
	Format int      `json:"format"`
	N      int      `json:"n"`
	D      int      `json:"d,omitempty"`
	Nu     *float64 `json:"nu,omitempty"`
	Link   string   `json:"link,omitempty"`
	Seed   *uint64  `json:"seed,omitempty"`
	Input  *Input   `json:"input,omitempty"`

	// For an observed graph: where Nu came from (a Nu… constant), the dimensions
	// that were tried if D was not given, and the parameters that were fitted.
	NuSource   string      `json:"nu_source,omitempty"`
	Candidates []Candidate `json:"candidates,omitempty"`
	Parameters []Parameter `json:"parameters,omitempty"`

	Edges     int64 `json:"edges"`
	MaxDegree int   `json:"max_degree"`
	Isolated  int   `json:"isolated"`
	Tail      *Tail `json:"tail,omitempty"` // under the power-law link

	// Eigenvalues are those of A/n, by signed value, descending. Residuals, where
	// given, are ‖Av/n − λv‖ for each of them.
	Eigenvalues []float64 `json:"eigenvalues,omitempty"`
	Residuals   []float64 `json:"residuals,omitempty"`

	Cluster   *Cluster   `json:"cluster,omitempty"`
	Estimator string     `json:"estimator,omitempty"` // the source of Nodes.Positions
	Embedding *Embedding `json:"embedding,omitempty"` // for the estimator ase
	Errors    *Errors    `json:"errors,omitempty"`
	Verdict   *Verdict   `json:"verdict,omitempty"` // for an observed graph

	// Notices are things that the user should be told, one line each.
	Notices []string `json:"notices,omitempty"`

	Seconds   Seconds `json:"seconds"`
	PeakBytes int64   `json:"peak_bytes,omitempty"` // resident memory of the whole process, which only the command fills in
	Backend   Backend `json:"backend"`

	Nodes Nodes `json:"-"`
}

// Input tells how a file became a simple undirected graph.
type Input struct {
	Path        string `json:"path"`
	Format      string `json:"format"`
	Merged      int64  `json:"merged_directions"` // entries that were the reverse of another
	Loops       int64  `json:"loops"`
	Repeats     int64  `json:"repeats"`
	ZeroWeights int64  `json:"zero_weights"`
	Weighted    int64  `json:"weighted"` // positive weights other than 1
}

// Cluster is the window of d eigenvalues taken for the linear eigenspace.
type Cluster struct {
	Found       bool      `json:"found"`
	Reason      string    `json:"reason,omitempty"` // why it is not found
	Converged   bool      `json:"converged"`
	Eigenvalues []float64 `json:"eigenvalues"`
	Gap         float64   `json:"gap"`
	NoiseEdge   float64   `json:"noise_edge"`
}

// Embedding describes the columns of an adjacency spectral embedding X, for which A ≈ X·diag(Signs)·Xᵀ.
type Embedding struct {
	Eigenvalues []float64 `json:"eigenvalues"`
	Signs       []int     `json:"signs"`
}

// Errors measure the estimates against the true points.
type Errors struct {
	Gram     map[string]float64 `json:"gram,omitempty"`     // ‖G* − Ĝ‖_F off the diagonal, by estimator
	Position map[string]float64 `json:"position,omitempty"` // RMS distance after alignment, by estimator
	Norm     *NormErrors        `json:"norm,omitempty"`
}

// NormErrors measure the norms estimated from degrees.
type NormErrors struct {
	ENorm float64 `json:"e_norm"` // the paper's: RMSE/√m over the m nodes that degrees can place
	RMSE  float64 `json:"rmse"`
}

// Seconds are wall times. Sample includes counting degrees.
type Seconds struct {
	Read     float64 `json:"read,omitempty"`
	Sample   float64 `json:"sample,omitempty"`
	Eigen    float64 `json:"eigen,omitempty"`
	Estimate float64 `json:"estimate,omitempty"`
	Write    float64 `json:"write,omitempty"`
	Total    float64 `json:"total"`
}

// Backend tells what did the work.
type Backend struct {
	Kernel  string `json:"kernel"`
	Storage string `json:"storage"`
	Solver  string `json:"solver,omitempty"`
	Passes  int    `json:"passes,omitempty"` // of the Krylov solver over the whole graph
	BLAS    string `json:"blas"`
	Threads int    `json:"threads"`
	Version string `json:"version"`
}

// Nodes holds what is known of each node, in one order. Any part may be nil.
type Nodes struct {
	Labels      []string // nil means 0, 1, 2, …
	Degrees     []int32
	Norms       []float64
	NormIsBound []bool     // the norm only says "about this or less"
	Positions   *mat.Dense // n×d, up to an orthogonal transform
	Covariances *mat.Dense // n×d², each row the d×d covariance of a position
	Points      *mat.Dense // n×d, the truth, for a sampled graph
}
