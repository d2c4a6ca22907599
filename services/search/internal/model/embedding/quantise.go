package embedding

import (
	"encoding/binary"
	"math"
)

// A quantised vector is a 32-bit scale, and then a signed byte for each number.
const scaleBytes = 4

// Quantise packs vectors of one size, one after the other, into about a quarter of their space.
func Quantise(vectors [][]float32) []byte {
	packed := []byte{}
	for _, vector := range vectors {
		var largest float32
		for _, x := range vector {
			largest = max(largest, x, -x)
		}
		scale := largest / math.MaxInt8
		packed = binary.LittleEndian.AppendUint32(packed, math.Float32bits(scale))
		for _, x := range vector {
			packed = append(packed, byte(int8(math.Round(float64(x/scale)))))
		}
	}
	return packed
}

// A Probe measures packed vectors against one text.
type Probe struct {
	vector []float32
	floor  float32
}

// NewProbe returns the probe for a vector that the model gave.
func NewProbe(model Model, vector []float32) Probe { return Probe{vector, model.Floor(vector)} }

// Similarity returns that of the closest of the packed vectors, from 0 for unrelated to 1.
func (p Probe) Similarity(packed []byte) float64 {
	best, size := p.floor, scaleBytes+len(p.vector)
	for ; len(packed) >= size; packed = packed[size:] {
		scale := math.Float32frombits(binary.LittleEndian.Uint32(packed))
		if similarity := scale * dotBytes(p.vector, packed[scaleBytes:size]); similarity > best {
			best = similarity
		}
	}
	return float64((best - p.floor) / (1 - p.floor))
}

// signed is looked up because that is quicker than converting.
var signed = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(int8(i))
	}
	return table
}()

func dotBytes(a []float32, b []byte) float32 {
	var s0, s1, s2, s3 float32
	for ; len(a) >= 8 && len(b) >= 8; a, b = a[8:], b[8:] {
		s0 += a[0]*signed[b[0]] + a[4]*signed[b[4]]
		s1 += a[1]*signed[b[1]] + a[5]*signed[b[5]]
		s2 += a[2]*signed[b[2]] + a[6]*signed[b[6]]
		s3 += a[3]*signed[b[3]] + a[7]*signed[b[7]]
	}
	for i, x := range a {
		s0 += x * signed[b[i]]
	}
	return s0 + s1 + s2 + s3
}
