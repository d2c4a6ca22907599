package merge

import (
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// openingLength is how many characters of a prompt are compared.
const openingLength = 100

// An Outline is as much of a turn as it takes to tell which other turns are versions of it.
type Outline struct {
	// Start is the turn's time, in Unix milliseconds, and Repository its repository. They are all that
	// is needed of a turn that has no other version.
	Start      int64
	Repository string

	end int64
	// opening is the start of the prompt, up to any secret: two machines may mask that differently.
	opening string
	// tokens is all of the turn's. Of those, exact were recorded for it, and spread are its share of a total.
	tokens, exact, spread int64
	// metered is true if the input tokens are known.
	metered bool
	// items counts the tool calls, the model calls and the response.
	items int
	// counted is true if the turn counts in reports.
	counted bool
}

// Outlines has the outlines of a session's turns, by hash. A turn that is lost has none.
type Outlines map[uint64]Outline

// OutlineOf returns a turn's outline.
func OutlineOf(turn *chroniclev1.Turn) Outline {
	opening, _, _ := strings.Cut(strings.TrimSuffix(turn.GetPrompt(), "..."), redact.Mask)
	o := Outline{
		Start: turn.GetTime().AsTime().UnixMilli(), Repository: strings.ToLower(turn.GetRepository()),
		end:     later(turn.GetTime(), turn.GetEndTime()).AsTime().UnixMilli(),
		opening: strings.Clone(limits.Cut(strings.TrimSpace(opening), openingLength)),
		metered: turn.GetUsage() != nil && turn.GetUsage().InputTokens != nil,
		items:   len(turn.GetToolCalls()) + len(turn.GetModelCalls()) + min(len(turn.GetResponse()), 1),
		counted: !turn.GetInherited() && !turn.GetChronicleOnly(),
	}
	for _, call := range turn.GetModelCalls() {
		tokens := call.GetUsage().GetInputTokens() + call.GetUsage().GetOutputTokens()
		switch o.tokens += tokens; call.GetBasis() {
		case chroniclev1.UsageBasis_USAGE_BASIS_SPREAD:
			o.spread += tokens
		case chroniclev1.UsageBasis_USAGE_BASIS_PARTIAL:
		default:
			o.exact += tokens
		}
	}
	return o
}

// A version is a turn as one copy has it.
type version struct {
	Outline
	hash uint64
	from *chroniclev1.Copy
	// abandoned and detached say that the copy lists the turn as such.
	abandoned, detached bool
}

// inLog reports whether the turn is part of the log's present conversation, as far as its copy knows.
func (v version) inLog() bool { return !v.abandoned && !v.detached }

// versions lists a copy's turns, less any that are lost.
func (outlines Outlines) versions(c *chroniclev1.Copy) []version {
	abandoned, detached := setOf(c.GetAbandonedTurnHashes()), setOf(c.GetDetachedTurnHashes())
	all := make([]version, 0, len(c.GetTurnHashes()))
	for _, hash := range c.GetTurnHashes() {
		if outline, ok := outlines[hash]; ok {
			outline.end = max(outline.end, outline.Start)
			all = append(all, version{Outline: outline, hash: hash, from: c, abandoned: abandoned[hash], detached: detached[hash]})
		}
	}
	return all
}

func setOf(hashes []uint64) map[uint64]bool {
	set := make(map[uint64]bool, len(hashes))
	for _, hash := range hashes {
		set[hash] = true
	}
	return set
}

// interleave merges two lists in order of time, and keeps the order of each. Among equals a goes first.
func interleave[T any](a, b []T, start func(T) int64) []T {
	all := make([]T, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if start(b[0]) < start(a[0]) {
			all, b = append(all, b[0]), b[1:]
		} else {
			all, a = append(all, a[0]), a[1:]
		}
	}
	return append(append(all, a...), b...)
}
