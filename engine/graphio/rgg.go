package graphio

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"hash"
	"hash/crc32"
	"io"
	"strings"
	"unsafe"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/graphio/internal/assemble"
	"example.com/rggbench/engine/graphio/internal/scan"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/kernels"
)

// The .rgg format, which docs/formats.md specifies: the magic, the version and the length
// of the header, the header, a checksum, the upper tiles column by column, and a checksum.
const (
	rggMagic     = "\x89RGG\r\n\x1a\n"
	rggVersion   = 1
	maxRGGHeader = 64 << 20
)

// rggHeader is stored as JSON.
type rggHeader struct {
	N     int64     `json:"n"`
	Model *rggModel `json:"model,omitempty"`
}

type rggModel struct {
	D         int          `json:"d"`
	Nu        *float64     `json:"nu,omitempty"` // absent if the points were the user's own
	Link      string       `json:"link"`
	Knots     [][2]float64 `json:"knots,omitempty"` // (t, f) of a table link
	Seed      uint64       `json:"seed"`
	OwnLink   bool         `json:"own_link,omitempty"` // a link from a library user, of which only the name is known
	OwnPoints bool         `json:"own_points,omitempty"`
}

func describe(o Origin) *rggModel {
	if o.Model == nil {
		return nil
	}
	m := *o.Model
	stored := &rggModel{D: m.D, Link: m.Link.String(), Seed: m.Seed, OwnPoints: o.OwnPoints}
	if !o.OwnPoints {
		stored.Nu = &m.Nu
	}
	if table, ok := m.Link.(*model.Table); ok {
		t, f := table.Knots()
		for k := range t {
			stored.Knots = append(stored.Knots, [2]float64{t[k], f[k]})
		}
	} else if parsed, err := model.ParseLink(stored.Link); err != nil || parsed != m.Link {
		stored.OwnLink = true
	}
	return stored
}

// model returns nil unless the header alone determines the graph.
func (h rggHeader) model() (*model.Model, error) {
	stored := h.Model
	if stored == nil || stored.OwnLink || stored.Nu == nil {
		return nil, nil
	}
	m := &model.Model{N: int(h.N), D: stored.D, Nu: *stored.Nu, Seed: stored.Seed}
	var err error
	if name, isTable := strings.CutPrefix(stored.Link, "table:"); isTable {
		var t, f []float64
		for _, knot := range stored.Knots {
			t, f = append(t, knot[0]), append(f, knot[1])
		}
		m.Link, err = model.NewTable(name, t, f)
	} else {
		m.Link, err = model.ParseLink(stored.Link)
	}
	if err != nil {
		return nil, err
	}
	return m, m.Validate()
}

func newChecksum() hash.Hash32 { return crc32.New(crc32.MakeTable(crc32.Castagnoli)) }

func tileBytes(t *kernels.Tile) []byte { return unsafe.Slice(&t[0][0], unsafe.Sizeof(*t)) }

func writeRGG(ctx context.Context, w io.Writer, g graph.Graph, o Origin) error {
	header, err := json.Marshal(rggHeader{int64(g.N()), describe(o)})
	if err != nil {
		return err
	}
	sum := newChecksum()
	summed := io.MultiWriter(w, sum)
	start := binary.LittleEndian.AppendUint32([]byte(rggMagic), rggVersion)
	start = append(binary.LittleEndian.AppendUint32(start, uint32(len(header))), header...)
	if _, err := summed.Write(start); err != nil {
		return err
	}
	if err := binary.Write(w, binary.LittleEndian, sum.Sum32()); err != nil {
		return err
	}
	if err := eachUpperTile(ctx, g, o.Threads, func(t *kernels.Tile) error {
		_, err := summed.Write(tileBytes(t))
		return err
	}); err != nil {
		return err
	}
	return binary.Write(w, binary.LittleEndian, sum.Sum32())
}

// summedSource reads bytes into a checksum.
type summedSource struct {
	*scan.Source
	sum hash.Hash32
}

func (s summedSource) fill(p []byte) error {
	err := s.Fill(p)
	s.sum.Write(p)
	return err
}

func (s summedSource) verify() error {
	var stored [4]byte
	if err := s.Fill(stored[:]); err != nil {
		return err
	}
	if binary.LittleEndian.Uint32(stored[:]) != s.sum.Sum32() {
		return input.Errorf("the checksum does not match, so the file is damaged")
	}
	return nil
}

func (s summedSource) header() (h rggHeader, err error) {
	if !s.StartsWith(rggMagic) {
		return h, input.Errorf("this is no .rgg file")
	}
	var start [len(rggMagic) + 8]byte
	if err := s.fill(start[:]); err != nil {
		return h, err
	}
	version, length := binary.LittleEndian.Uint32(start[8:]), binary.LittleEndian.Uint32(start[12:])
	if version < 1 || version > rggVersion {
		return h, input.Errorf("the file has .rgg version %d and this release reads up to %d: it is damaged, or needs a newer rggbench", version, rggVersion)
	}
	if length > maxRGGHeader {
		return h, input.Errorf("the header claims %d bytes, so the file is damaged", length)
	}
	text := make([]byte, length)
	if err := s.fill(text); err != nil {
		return h, err
	}
	if err := s.verify(); err != nil {
		return h, err
	}
	if err := json.Unmarshal(text, &h); err != nil {
		return h, input.Errorf("the header is damaged: %w", err)
	}
	return h, assemble.CheckNodes(h.N)
}

func (r *reader) readRGG(ctx context.Context) error {
	r.Input.Format = RGG
	r.source.AllowAnyRatio()
	s := summedSource{r.source, newChecksum()}
	h, err := s.header()
	if err != nil {
		return err
	}
	if r.Model, err = h.model(); err != nil {
		return err
	}
	n := int(h.N)
	g, err := r.job.NewPacked(n)
	if err != nil {
		return err
	}
	stray := false
	for col := range graph.Panels(n) {
		for row := range col + 1 {
			tile := g.Upper(row, col)
			if err := s.fill(tileBytes(tile)); err != nil {
				return err
			}
			r.job.Edges += assemble.Entries(tile)
			if columns := n - col*kernels.TileSide; row == col || columns < kernels.TileSide {
				clean := *tile
				if clean.KeepColumns(min(columns, kernels.TileSide)); row == col {
					clean.KeepUpper()
				}
				stray = stray || clean != *tile
			}
		}
	}
	if err := s.verify(); err != nil {
		return err
	}
	if stray {
		return input.Errorf("a tile has entries that are no pair i < j < n, so the file is damaged")
	}
	if err := s.End(); err != nil {
		return err
	}
	r.Graph, err = r.job.Smaller(ctx, g)
	return err
}
