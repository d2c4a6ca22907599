// Package apportion divides a total into whole parts that add up to it.
package apportion

import "math/bits"

// Among divides total among items in proportion to their weights, or evenly if those are all zero.
// Each part is within one of its exact value, because it is the running sum that is rounded.
// Neither the total nor a weight may be negative.
func Among[T any](total int64, items []T, weight func(T) int64) []int64 {
	const heaviest = 1 << 62
	parts := make([]int64, len(items))
	var sum uint64
	for i, item := range items {
		parts[i] = weight(item)
		sum = min(sum+uint64(parts[i]), heaviest)
	}
	even := sum == 0 || sum == heaviest
	if even {
		sum = uint64(len(items))
	}
	var running, given uint64
	for i, w := range parts {
		if even {
			w = 1
		}
		running += uint64(w)
		high, low := bits.Mul64(uint64(total), running)
		due, _ := bits.Div64(high, low, sum)
		parts[i], given = int64(due-given), due
	}
	return parts
}
