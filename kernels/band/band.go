package band

import (
	"context"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"
)

// Tridiagonalize sets d to the diagonal of the tridiagonal form of the upper band b, and e to the
// entries beside it. Widths that are multiples of 32 are fastest. The threads do not change the result.
func Tridiagonalize(ctx context.Context, b blas64.SymmetricBand, d, e []float64, threads int) error {
	c := newChase(b)
	var workers errgroup.Group
	workers.SetLimit(max(1, threads))
	var ahead chan struct{}
	for first := 0; first < c.n-1 && ctx.Err() == nil; first += together {
		previous, own := ahead, make(chan struct{}, c.n/c.width+2*together)
		workers.Go(func() error { c.sweeps(first, previous, own); return nil })
		ahead = own
	}
	_ = workers.Wait() // none fails
	for i := range c.n {
		d[i], e[i] = c.data[c.at(i, i)], c.data[c.at(i+1, i)]
	}
	return context.Cause(ctx)
}

// A chase holds the matrix column by column, with room for one width above the diagonal and two
// below. Zeros pad it, so that every block is whole.
//
// Sweep s reflects column s onto its subdiagonal. That fills a bulge below the band, which the
// sweep chases down the matrix in steps of one width.
type chase struct {
	squareKernels
	n, width int
	data     []float64
}

func newChase(b blas64.SymmetricBand) *chase {
	c := &chase{kernelsFor(b.K), b.N, b.K, make([]float64, 3*b.K*(b.N+2*b.K))}
	for j := range c.n {
		for k, v := range b.Data[j*b.Stride:][:min(c.width+1, c.n-j)] {
			c.data[c.at(j+k, j)], c.data[c.at(j, j+k)] = v, v
		}
	}
	return c
}

func (c *chase) at(i, j int) int { return j*(3*c.width-1) + c.width + i }

func (c *chase) block(i, j int) square {
	return square{Rows: c.width, Cols: c.width, Stride: 3*c.width - 1, Data: c.data[c.at(i, j) : c.at(i+c.width-1, j+c.width-1)+1]}
}

// together is the number of sweeps that one thread takes down the matrix at once, through its own cache.
const together = 8

// sweeps runs a group of sweeps, each one step behind the last. A step needs the next one of the
// sweep before, so each turn waits for a token from the group ahead and passes one on.
func (c *chase) sweeps(first int, ahead <-chan struct{}, behind chan<- struct{}) {
	defer close(behind)
	memory := make([]float64, (together+3)*c.width)
	take := func() (v []float64) { v, memory = memory[:c.width], memory[c.width:]; return v }
	work := scratch{take(), take(), take()}
	var reflectors [together]reflector
	for k := range reflectors {
		reflectors[k].v = take()
	}
	for turn := 0; first+1+(turn-together)*c.width < c.n; turn++ {
		if ahead != nil {
			<-ahead
		}
		for k := range min(together, turn+1) {
			sweep, h := first+k, &reflectors[k]
			top := sweep + 1 + (turn-k)*c.width
			if top >= c.n {
				continue
			}
			if turn == k {
				column := c.data[c.at(top, sweep):][:c.width]
				copy(h.v, column)
				flatten(column, h.aim())
			}
			c.step(top, h, &work)
		}
		if turn >= together {
			behind <- struct{}{}
		}
	}
}

// A reflector is I − tau·v vᵀ, with v[0] = 1.
type reflector struct {
	tau float64
	v   []float64
}

// aim makes h the reflector that takes the vector in h.v to the first axis, and returns its coordinate there.
func (h *reflector) aim() (beta float64) {
	beta, h.tau = gonum.Implementation{}.Dlarfg(len(h.v), h.v[0], h.v[1:], 1)
	h.v[0] = 1
	return beta
}

func flatten(column []float64, beta float64) {
	clear(column)
	column[0] = beta
}

type scratch struct{ y, z, spare []float64 }

// step applies h to both sides of the diagonal block D at top, and to the right of the block B
// below it. It replaces h by the reflector that clears B's first column, and applies that to B's left.
func (c *chase) step(top int, h *reflector, work *scratch) {
	v, y, z, last := h.v, work.y, work.z, c.width-1
	d, b := c.block(top, top), c.block(top+c.width, top)

	// Above the diagonal, only the last column was outside the block of the sweep before.
	for j := range last {
		d.Data[last*d.Stride+j] = d.Data[j*d.Stride+last]
	}
	c.multiply(d, v, y)
	floats.Scale(h.tau, y)
	floats.AddScaled(y, -h.tau/2*floats.Dot(y, v), v)
	c.update(d, v, y, y, v)

	c.multiply(b, v, y)
	floats.Scale(h.tau, y)
	next := reflector{v: floats.SubTo(work.spare, b.Data[:c.width], y)}
	beta := next.aim()
	floats.ScaleTo(z, -floats.Dot(y, next.v), v)
	c.multiplyTransposed(b, next.v, z)
	floats.Scale(next.tau, z)
	c.update(b, y, v, next.v, z)
	flatten(b.Data[:c.width], beta)
	*h, work.spare = next, v
}
