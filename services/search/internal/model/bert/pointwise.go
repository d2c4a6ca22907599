package bert

import (
	"math"
	"sync"
)

// The loops here touch only one goroutine's scratch memory and constants. They are kept from the
// race detector, under which they would take ten times as long as the rest of the model.

// normalise gives each token's features a mean of 0 and a variance of 1, and then scales and shifts them.
//
//go:norace
func (a affine) normalise(g grid) {
	const epsilon = 1e-12
	for p := range g.panels() {
		panel := g.panel(p)
		var mean, scale [lanes]float32
		for rest := panel; len(rest) >= lanes; rest = rest[lanes:] {
			for lane := range lanes {
				mean[lane] += rest[lane]
				scale[lane] += rest[lane] * rest[lane]
			}
		}
		for lane := range lanes {
			mean[lane] /= float32(g.features)
			variance := max(0, scale[lane]/float32(g.features)-mean[lane]*mean[lane])
			scale[lane] = float32(1 / math.Sqrt(float64(variance)+epsilon))
		}
		for feature, weight := range a.weight {
			row, bias := panel[feature*lanes:][:lanes], a.bias[feature]
			for lane := range lanes {
				row[lane] = (row[lane]-mean[lane])*scale[lane]*weight + bias
			}
		}
	}
}

// softmax turns each lane's scaled scores into weights that add up to 1.
//
//go:norace
func softmax(scores []float32, scale float32) {
	exp := expCurve()
	highest, total := [lanes]float32(scores), [lanes]float32{}
	for rest := scores; len(rest) >= lanes; rest = rest[lanes:] {
		for lane := range lanes {
			if rest[lane] > highest[lane] {
				highest[lane] = rest[lane]
			}
		}
	}
	for rest := scores; len(rest) >= lanes; rest = rest[lanes:] {
		for lane := range lanes {
			rest[lane] = exp.at((rest[lane] - highest[lane]) * scale)
			total[lane] += rest[lane]
		}
	}
	for lane := range lanes {
		total[lane] = 1 / total[lane]
	}
	for rest := scores; len(rest) >= lanes; rest = rest[lanes:] {
		for lane := range lanes {
			rest[lane] *= total[lane]
		}
	}
}

//go:norace
func gelu(values []float32) {
	normal := normalCurve()
	for i, x := range values {
		values[i] = x * normal.at(x)
	}
}

const curveSteps = 2048

// A curve is a function that is looked up and interpolated, which is several times quicker than
// package math and within 1e-5 of it. It is constant outside its range.
type curve struct {
	low, perUnit float32
	points       [curveSteps + 2]float32
}

var (
	expCurve    = newCurve(-16, 0, math.Exp)
	normalCurve = newCurve(-8, 8, func(x float64) float64 { return (1 + math.Erf(x/math.Sqrt2)) / 2 })
)

func newCurve(low, high float64, f func(float64) float64) func() *curve {
	return sync.OnceValue(func() *curve {
		c := &curve{low: float32(low), perUnit: float32(curveSteps / (high - low))}
		for i := range c.points {
			c.points[i] = float32(f(low + (high-low)*float64(i)/curveSteps))
		}
		return c
	})
}

//go:norace
func (c *curve) at(x float32) float32 {
	x = (x - c.low) * c.perUnit
	if !(x > 0) {
		return c.points[0]
	} else if x > curveSteps {
		return c.points[curveSteps]
	}
	i := int(x)
	return c.points[i] + (c.points[i+1]-c.points[i])*(x-float32(i))
}
