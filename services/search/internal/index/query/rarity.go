package query

import "math"

// Rarity is the weight of a clause that some of all the turns have: BM25's inverse frequency.
func Rarity(turns, all int) float64 {
	return math.Log(1 + (float64(max(0, all-turns))+0.5)/(float64(turns)+0.5))
}
