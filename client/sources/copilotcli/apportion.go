package copilotcli

import "math/bits"

func weights[T any](items []T, weight func(T) int64) []int64 {
	all := make([]int64, len(items))
	for i, item := range items {
		all[i] = weight(item)
	}
	return all
}

// apportion divides total in proportion to weights, or evenly if they are all zero. The parts add up
// to total exactly, and each is within one of its exact value, because it is the running sum that is rounded.
func apportion(total int64, weights []int64) []int64 {
	const heaviest = 1 << 62
	var sum uint64
	for _, w := range weights {
		sum = min(sum+uint64(max(w, 0)), heaviest)
	}
	even := sum == 0 || sum == heaviest
	if even {
		sum = uint64(len(weights))
	}
	parts := make([]int64, len(weights))
	var running, given uint64
	for i, w := range weights {
		if even {
			w = 1
		}
		running += uint64(max(w, 0))
		high, low := bits.Mul64(uint64(total), running)
		due, _ := bits.Div64(high, low, sum)
		parts[i], given = int64(due-given), due
	}
	return parts
}
