package storetest

import (
	"math/rand/v2"
	"strconv"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// Prose makes sessions for benchmarks. Its words, "w0", "w1" and so on, are as unevenly common as
// a language's: "w0" is in nearly every turn, and "w5000" in few.
type Prose struct {
	ranks *rand.Zipf
}

// NewProse returns the same prose every time.
func NewProse() Prose { return Prose{rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 2, 50_000)} }

// Words returns so many words.
func (p Prose) Words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = "w" + strconv.FormatUint(p.ranks.Uint64(), 10)
	}
	return strings.Join(words, " ")
}

// Log returns a session whose turns each have so many words.
func (p Prose) Log(id string, turns, words int) *chroniclev1.Upload {
	all := make([]*chroniclev1.Turn, turns)
	for i := range all {
		all[i] = Turn(i, p.Words(words/5), answering(p.Words(words-words/5)))
	}
	return Log(id, all...)
}
