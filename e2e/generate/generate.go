// Package generate makes seeded histories for benchmarks. Their words are as unevenly common as a
// language's, and their lengths are log-normal. They have far more conversation a byte than real
// logs do, which is the harder case for an index.
package generate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/testing/logtest"
)

// SessionTurns is the number of turns in each session.
const SessionTurns = 10

// A Generator gives the same sessions for the same seed.
type Generator struct {
	random *rand.Rand
	ranks  *rand.Zipf
}

// New returns a generator.
func New(seed uint64) *Generator {
	random := rand.New(rand.NewPCG(seed, 1))
	return &Generator{random: random, ranks: rand.NewZipf(random, 1.07, 2.7, uint64(len(vocabulary)-1))}
}

var vocabulary = func() []string {
	const consonants, vowels = "bdfgklmnprtvz", "aeiou"
	words := make([]string, 50_000)
	for rank := range words {
		for n := rank + 1; n > 0; n /= len(consonants) * len(vowels) {
			words[rank] += string([]byte{consonants[n%len(consonants)], vowels[n/len(consonants)%len(vowels)]})
		}
		words[rank] += "k" // an ending that no stemmer takes off
	}
	return words
}()

// Word returns the word of a rank. The first hundred are common, and those past 20,000 rare.
func Word(rank int) string { return vocabulary[rank] }

func (g *Generator) text(median float64) string {
	words := make([]string, min(4000, 3+int(median*math.Exp(0.8*g.random.NormFloat64()))))
	for i := range words {
		words[i] = vocabulary[g.ranks.Uint64()]
	}
	return strings.Join(words, " ")
}

func (g *Generator) path() string {
	return "internal/" + Word(100+g.random.IntN(80)) + "/" + Word(200+g.random.IntN(600)) + ".go"
}

func (g *Generator) place() (repository, branch string) {
	return "acme/" + Word(300+g.random.IntN(40)), "feat/" + Word(400+g.random.IntN(600))
}

// Log returns a session as its agent writes it, with the tool output that makes up most of a log.
func (g *Generator) Log() *logtest.Log { return g.Continue(logtest.New(g.place())) }

// Continue adds a session's worth of turns to a log.
func (g *Generator) Continue(log *logtest.Log) *logtest.Log {
	for range SessionTurns {
		log.Turn(g.text(30), g.text(150))
		for range g.random.IntN(7) {
			if g.random.IntN(5) == 0 {
				log.Edit(g.path())
			} else {
				log.Shell("go test ./...", g.text(450), g.random.IntN(30)/29)
			}
		}
	}
	return log
}

// Upload returns a session as a laptop sends it.
func (g *Generator) Upload(id string, start time.Time) *chroniclev1.Upload {
	repository, branch := g.place()
	upload := &chroniclev1.Upload{Copy: &chroniclev1.Copy{
		Source: "copilot-cli", Machine: "bench", Fidelity: chroniclev1.Fidelity_FIDELITY_LOG,
		Session: &chroniclev1.Session{Id: id, Agent: "copilot-cli", Repository: repository, Branch: branch},
	}}
	for i := range SessionTurns {
		at := timestamppb.New(start.Add(time.Duration(i) * time.Minute))
		turn := &chroniclev1.Turn{Time: at, Repository: repository, Branch: branch, Prompt: g.text(30), Response: g.text(150)}
		for call := range g.random.IntN(7) {
			turn.ToolCalls = append(turn.ToolCalls, &chroniclev1.ToolCall{
				Name: "edit", Kind: chroniclev1.ToolKind_TOOL_KIND_EDIT, Outcome: chroniclev1.ToolOutcome_TOOL_OUTCOME_SUCCEEDED, Files: []string{g.path()},
			})
			turn.ModelCalls = append(turn.ModelCalls, &chroniclev1.ModelCall{
				Id: fmt.Sprint(i, "-", call), Time: at, Model: "claude-sonnet-4.6", Basis: chroniclev1.UsageBasis_USAGE_BASIS_CALL,
				Usage: &chroniclev1.Usage{InputTokens: new(int64(15_000 + 4000*i)), OutputTokens: new(int64(300))},
			})
		}
		upload.Turns = append(upload.Turns, turn)
	}
	return upload
}
