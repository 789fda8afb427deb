package model

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels/ars"
)

// Points returns the N hidden points of a valid model, one a row.
// Point i depends on the ball, the seed and i alone.
func (m Model) Points(ctx context.Context, threads int) (*mat.Dense, error) {
	points, key := mat.NewDense(m.N, m.D, nil), ars.NewKey(m.Seed)
	err := sched.Ranges(ctx, threads, m.N, 1024, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			m.Ball().sample(points.RawRowView(i), &draws{key: key, point: uint32(i)})
		}
	})
	return points, err
}

// sample sets x to Z/√(|Z|² + 2G), with Z standard normal and G ~ Gamma(ν + ½).
// Its squared norm is then Beta(d/2, ν + ½), and stays a number when G underflows.
func (b Ball) sample(x []float64, r *draws) {
	r.normals(x)
	scale := 1 / math.Sqrt(Dot(x, x)+float64(2*r.gamma(b.Nu+0.5)))
	for k := range x {
		x[k] *= scale
	}
}

// draws is the stream of random numbers of one point.
type draws struct {
	key          *ars.Key
	point, block uint32
	spare        float64 // the second normal of a pair; never 0 when present
}

// uniforms returns two independent numbers in (0, 1), neither of them ½.
func (r *draws) uniforms() (u, v float64) {
	low, high := r.key.Random(r.point, r.block, pointStream, 0)
	r.block++
	return float64(float64(int64(low>>11|1)) * 0x1p-53), float64(float64(int64(high>>11|1)) * 0x1p-53)
}

// normals fills z, from a stream with no spare, by Marsaglia's polar method. It does
// all the rejecting first, so that the logarithms of several pairs can overlap.
func (r *draws) normals(z []float64) {
	var last [2]float64
	for k := 0; k < len(z); k += 2 {
		if last = r.inDisc(); k+1 < len(z) {
			z[k], z[k+1] = last[0], last[1]
		}
	}
	for k := 0; k+1 < len(z); k += 2 {
		z[k], z[k+1] = polar(z[k], z[k+1])
	}
	if len(z)%2 == 1 {
		z[len(z)-1], r.spare = polar(last[0], last[1])
	}
}

func (r *draws) inDisc() [2]float64 {
	for {
		u, v := r.uniforms()
		if u, v = math.FMA(2, u, -1), math.FMA(2, v, -1); math.FMA(u, u, v*v) < 1 {
			return [2]float64{u, v}
		}
	}
}

func polar(u, v float64) (float64, float64) {
	s := math.FMA(u, u, v*v)
	scale := math.Sqrt(-2 * log(s) / s)
	return float64(u * scale), float64(v * scale)
}

func (r *draws) normal() float64 {
	z := [1]float64{r.spare}
	if r.spare = 0; z[0] == 0 {
		r.normals(z[:])
	}
	return z[0]
}

// gamma uses the method of Marsaglia and Tsang (2000).
func (r *draws) gamma(shape float64) float64 {
	if shape < 1 {
		u, _ := r.uniforms()
		return r.gamma(shape+1) * exp(log(u)/shape)
	}
	d := shape - 1.0/3
	c := 1 / math.Sqrt(9*d)
	for {
		z := r.normal()
		v := math.FMA(c, z, 1)
		if v <= 0 {
			continue
		}
		v, z = float64(v*v*v), float64(z*z)
		u, _ := r.uniforms()
		if u < math.FMA(-0.0331*z, z, 1) || log(u) < math.FMA(d, 1-v+log(v), z/2) {
			return d * v
		}
	}
}
