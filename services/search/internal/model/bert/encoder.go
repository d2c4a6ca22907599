package bert

import (
	"math"
	"slices"
)

// A grid holds some features of each token: panel by panel, and within a panel feature by feature.
type grid struct {
	values   []float32
	features int
}

func (g *grid) reset(panels, features int) {
	n := panels * features * lanes
	g.values, g.features = slices.Grow(g.values[:0], n)[:n], features
}

func (g grid) panels() int { return len(g.values) / (g.features * lanes) }

func (g grid) panel(p int) []float32 { return g.values[p*g.features*lanes:][:g.features*lanes] }

// scratch is the memory of one pass through the encoder.
type scratch struct {
	state, query, key, value, context, inner, scores grid
}

// encode returns each token's encoding. The lanes past the last token hold padding, which no token attends to.
func (m *Model) encode(tokens []int32, s *scratch) grid {
	width, panels := m.shape.Width, (len(tokens)+lanes-1)/lanes
	for _, g := range []*grid{&s.state, &s.query, &s.key, &s.value, &s.context} {
		g.reset(panels, width)
	}
	s.inner.reset(panels, m.shape.Inner)
	s.scores.reset(1, panels*lanes)

	clear(s.state.values)
	for i, token := range tokens {
		panel, word, position := s.state.panel(i/lanes), m.words[int(token)*width:], m.positions[i*width:]
		for feature := range width {
			panel[feature*lanes+i%lanes] = word[feature] + position[feature] + m.segments[feature]
		}
	}
	m.inputNorm.normalise(s.state)
	for _, l := range m.layers {
		l.query.apply(s.query, s.state)
		l.key.apply(s.key, s.state)
		l.value.apply(s.value, s.state)
		m.attend(s, len(tokens))
		l.mix.addTo(s.state, s.context)
		l.mixNorm.normalise(s.state)
		l.expand.apply(s.inner, s.state)
		gelu(s.inner.values)
		l.contract.addTo(s.state, s.inner)
		l.outputNorm.normalise(s.state)
	}
	return s.state
}

func (a affine) apply(out, in grid) {
	clear(out.values)
	a.addTo(out, in)
}

// addTo adds the linear map of in to out. A tile's weights stay in the cache for all the panels.
func (a affine) addTo(out, in grid) {
	for row := 0; row < out.features; row += tileRows {
		for p := range in.panels() {
			tile := out.panel(p)[row*lanes:]
			multiply(tile, a.bias[row:], ones[:], 1, 1, 1)
			multiply(tile, a.weight[row*in.features:], in.panel(p), in.features, in.features, 1)
		}
	}
}

// ones is a panel with one feature, by which a bias is multiplied.
var ones = [lanes]float32{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}

// attend fills the context, for one head and one panel of queries at a time.
func (m *Model) attend(s *scratch, tokens int) {
	size := m.shape.Width / m.shape.Heads
	scores := s.scores.values
	clear(s.context.values)
	for head := range m.shape.Heads {
		at := head * size * lanes
		for p := range s.query.panels() {
			clear(scores)
			for key := 0; key < tokens; key += tileRows {
				multiply(scores[key*lanes:], s.key.panel(key / lanes)[at+key%lanes:], s.query.panel(p)[at:], size, 1, lanes)
			}
			softmax(scores[:tokens*lanes], float32(1/math.Sqrt(float64(size))))
			for key := 0; key < tokens; key += lanes {
				for row := at; row < at+size*lanes; row += tileRows * lanes {
					multiply(s.context.panel(p)[row:], s.value.panel(key / lanes)[row:], scores[key*lanes:], min(lanes, tokens-key), lanes, 1)
				}
			}
		}
	}
}
