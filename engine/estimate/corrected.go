package estimate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/engine/theory"
)

// Corrected returns positions that converge to the true points, up to an
// orthogonal transform. Each row of the eigenspace, unmixed, keeps its direction,
// and takes as its length the posterior mean of the radius along that direction.
// Isolated nodes go to the origin.
//
// A nil link is unknown, and is taken to be monotone. A link with no linear
// eigenspace says nothing about the window, and counts as unknown.
func Corrected(ctx context.Context, threads int, space Eigenspace, degrees []int32, ball model.Ball, link model.Link) (*mat.Dense, error) {
	n, d := space.Vectors.Dims()
	rows, err := newUnmixer(ctx, threads, space, degrees)
	if err != nil {
		return nil, err
	}
	var radii ruler
	if link != nil && theory.ProfileOf(ball, link, n).Linear != 0 {
		radii = modelRuler(theory.ProfileOf(ball, link, n), n, d)
	} else if radii, err = rankRuler(ctx, threads, rows, space, ball); err != nil {
		return nil, err
	}

	positions := mat.NewDense(n, d, nil)
	err = sched.Ranges(ctx, threads, n, shardRows(4*d), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			if degrees[i] == 0 {
				continue
			}
			row := positions.RawRowView(i)
			if length, share := rows.node(row, i); length > 0 {
				scale := radii.at(radii.perLength*length+radii.perShare*share) / length
				for a := range row {
					row[a] *= scale
				}
			}
		}
	})
	return positions, err
}

// ruler reads a node's radius from perLength·(its row's length) + perShare·(its share of edges).
type ruler struct {
	lookup
	perLength, perShare float64
}

// modelRuler reads radii from degrees or from row lengths, whichever tell more under the model.
func modelRuler(p *theory.Profile, n, d int) ruler {
	// Rows have mean square d, of which noise takes a part and leaves the rest to the signal.
	noise := p.RowNoise(n, d)
	signal := max(0.1, 1-noise)
	perVariance := min(1, (1-signal)/max(noise, 1e-300)) / float64(n)

	var byDegree, byLength gauge
	var target []float64 // the radius times the cosine between the row and the point
	for k := max(0, slices.IndexFunc(p.Degree, func(share float64) bool { return share > 0 })); k < len(p.Mass); k++ {
		length, along, across := math.Sqrt(signal)*p.Length[k], perVariance*p.LengthVariance[k], perVariance*p.AcrossVariance[k]
		square := length*length + across + 1e-300
		squareVariance := 4*length*length*along + 2*along*along + 2*across*across/float64(d-1)
		byLength.add(p.Mass[k], math.Sqrt(square), squareVariance/(4*square+2*along))
		byDegree.add(p.Mass[k], p.Degree[k], p.DegreeVariance[k]/float64(n))
		target = append(target, p.Radius[k]*length/math.Sqrt(square))
	}
	if byDegree.risk(target) < byLength.risk(target) {
		return ruler{lookup: byDegree.posteriorMean(target), perShare: 1}
	}
	return ruler{lookup: byLength.posteriorMean(target), perLength: 1}
}
