// Package linehash names a line of code by a digest, so that a line which an agent wrote can be
// recognised in a commit without keeping its text.
package linehash

import (
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A line's weight says how unlikely it is that two people wrote it by chance. It is in the low bits of its digest.
const (
	// Short is the weight of a line such as `return nil`.
	Short = 1
	// Medium is the weight of a line such as `defer rows.Close()`.
	Medium = 2
	// Long is the weight of a line with at least longLine letters and digits.
	Long = 3

	// WeightBits masks the weight.
	WeightBits = 3

	shortLine, mediumLine, longLine = 2, 12, 24
)

// MostLines is the most lines of one file's change that are digested. What has more is generated.
const MostLines = 20_000

// Weight returns the weight of the line that has a digest.
func Weight(digest uint64) int { return int(digest & WeightBits) }

// Of returns a line's digest, or zero for a line such as `}` that says nothing of its author. It ignores
// what formatters change: white space, quotes, commas and semicolons.
func Of(line string) uint64 {
	var buffer [256]byte
	kept, letters := buffer[:0], 0
	line = strings.TrimPrefix(line, "\ufeff")
	for i := range len(line) {
		switch c := line[i]; {
		case c <= ' ', c == '"', c == '\'', c == ',', c == ';':
		case c >= 0x80, '0' <= c && c <= '9', 'a' <= c|0x20 && c|0x20 <= 'z':
			kept, letters = append(kept, c), letters+1
		default:
			kept = append(kept, c)
		}
	}
	var weight uint64
	switch {
	case letters >= longLine:
		weight = Long
	case letters >= mediumLine:
		weight = Medium
	case letters >= shortLine:
		weight = Short
	default:
		return 0
	}
	return xxhash.Sum64(kept)&^WeightBits | weight
}

// Append adds a line's digest to a list, unless it has none or the list is full.
func Append(digests []uint64, line string) []uint64 {
	if len(digests) >= MostLines {
		return digests
	}
	if digest := Of(line); digest != 0 {
		return append(digests, digest)
	}
	return digests
}

// All returns the digests of a text's lines.
func All(text string) []uint64 {
	var digests []uint64
	for line := range strings.Lines(text) {
		digests = Append(digests, line)
	}
	return digests
}

// Changed takes out of both lists the lines that are in both, each as often as it is in both. That leaves
// what a replacement really added and removed. It reuses the lists.
func Changed(before, after []uint64) (removed, added []uint64) {
	if len(before) == 0 || len(after) == 0 {
		return before, after
	}
	unmatched := make(map[uint64]int, len(before))
	for _, digest := range before {
		unmatched[digest]++
	}
	added, removed = after[:0], before[:0]
	for _, digest := range after {
		if unmatched[digest] > 0 {
			unmatched[digest]--
		} else {
			added = append(added, digest)
		}
	}
	for _, digest := range before {
		if unmatched[digest] > 0 {
			unmatched[digest]--
			removed = append(removed, digest)
		}
	}
	return removed, added
}
