package eigen

import "slices"

// restart shrinks the projected problem to room vectors, before count more are added. It
// returns the combinations that shrink the basis alike, and the followed vectors in the new basis.
//
// It keeps the Ritz vectors nearest the ends, and the previous pass's, which
// carry the momentum of the recurrence (Stathopoulos 2007).
func (k *Krylov) restart(f Focus, room, count int, followed rows) ([]combination, rows) {
	wanted := min(f.Top+f.Bottom, len(k.Values))
	momentum := max(0, min(len(k.previous), count, room-wanted))
	extra := max(0, min(len(k.Values), room-momentum)-wanted) / 2
	ends := min(wanted+extra, room)
	top := (ends*f.Top + (f.Top+f.Bottom)/2) / (f.Top + f.Bottom)
	kept := slices.Concat(k.vectors[:top], k.vectors[len(k.vectors)-(ends-top):])
	// What the previous vectors add is small, so it is taken from the dropped Ritz vectors, where nothing cancels.
	if dropped := k.vectors[top : len(k.vectors)-(ends-top)]; momentum > 0 && len(dropped) > 0 {
		along := k.small.mulT(k.small.mul(k.previous, k.gram), dropped)
		along = k.small.orthonormal(along, nil, k.small.units(0, len(dropped)), momentum, independent, 1e-12)
		kept = append(kept, k.small.mul(along, dropped)...)
	}

	shrink := []combination{{k.q[:len(kept)], k.q, kept}, {k.aq[:len(kept)], k.aq, kept}}
	followed = k.small.mulT(k.small.mul(followed, k.gram), kept)
	k.q, k.aq = k.q[:len(kept)], k.aq[:len(kept)]
	k.gram, k.quotient, k.square = k.small.project(kept, k.gram), k.small.project(kept, k.quotient), k.small.project(kept, k.square)
	k.vectors = k.small.units(0, len(kept))
	return shrink, followed
}
