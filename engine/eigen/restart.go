package eigen

// room returns how many vectors the basis may hold before count more join it, if it is to have that many blocks beyond the focus.
// A narrow block gains little from a large basis, whose projected problem would cost more than its product.
func (k *Krylov) room(f Focus, count, blocks int) int {
	return min(k.shape.Basis, f.Top+f.Bottom+max(12, blocks*count)) - count
}

// restart makes Ritz vectors the basis of the projected problem, at most room of them, before count
// more are added. It returns the combinations that do the same to the vectors, and which pairs come first.
//
// It keeps those nearest the ends, and the previous pass's, which carry the momentum of the recurrence (Stathopoulos 2007).
func (k *Krylov) restart(f Focus, room, count int, refined rows) (shrink []combination, pairs []int) {
	wanted := min(f.Top+f.Bottom, len(k.Values))
	momentum := max(0, min(len(k.previous), count, room-wanted))
	ends := min(wanted+max(0, min(len(k.Values), room-momentum)-wanted)/2, room)
	if len(k.q) <= room {
		ends = len(k.Values)
	}
	top := (ends*f.Top + (f.Top+f.Bottom)/2) / (f.Top + f.Bottom)
	pairs = Wanted{top, ends - top}.Indices(len(k.Values))
	kept := pick(k.vectors, pairs)
	// What the previous vectors add is small, so it is taken from the dropped Ritz vectors, where nothing cancels.
	if dropped := k.vectors[top : len(k.vectors)-(ends-top)]; momentum > 0 && len(dropped) > 0 {
		along := k.small.mulT(k.small.mul(k.previous, k.gram), dropped)
		along = k.small.orthonormal(along, nil, k.small.units(0, len(dropped)), momentum, independent, 1e-12)
		kept = append(kept, k.small.mul(along, dropped)...)
	}

	shrink = []combination{{k.q[:len(kept)], k.q, kept}, {k.aq[:len(kept)], k.aq, kept}}
	k.previous = k.small.mulT(k.small.mul(refined, k.gram), kept)
	k.q, k.aq = k.q[:len(kept)], k.aq[:len(kept)]
	k.gram, k.quotient, k.square = k.small.project(kept, k.gram), k.small.project(kept, k.quotient), k.small.project(kept, k.square)
	k.vectors = k.small.units(0, len(kept))
	return shrink, pairs
}
