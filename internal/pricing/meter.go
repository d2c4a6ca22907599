package pricing

import (
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// A long-context threshold is a multiple of thresholdStep from leastThreshold up, which lets most
// of a turn's calls share a Line.
const (
	leastThreshold = 100_000
	thresholdStep  = 1_000
)

// A Kind is what calls must have in common for the price of their sum to be the sum of their prices.
type Kind struct {
	// Model is as logged.
	Model string
	Terms Terms
	// Size is on the same side of every long-context threshold as the input of each call.
	Size int64
}

// The indexes of Figures.
const (
	Input = iota
	Output
	CacheRead
	CacheWrite
	// Fresh is the input that is not from or for the cache.
	Fresh
	NanoAIU
	Premium
	// Calls counts the calls as logged, and Requests the requests that they stand for.
	Calls
	Requests
	// Turns counts each turn on one of its lines, and ModelTurns on one for each of its models.
	Turns
	ModelTurns
	// BlankTurns is like Turns, for the turns that recorded no usage.
	BlankTurns
)

// FigureNames has a name for each of the Figures.
var FigureNames = [...]string{
	Input: "input", Output: "output", CacheRead: "cache_read", CacheWrite: "cache_write", Fresh: "fresh", NanoAIU: "nano_aiu",
	Premium: "premium_requests", Calls: "calls", Requests: "requests", Turns: "turns", ModelTurns: "model_turns", BlankTurns: "blank_turns",
}

// Figures are numbers that add up. They are floating-point because engines add in that, which is
// exact for whole numbers up to 9e15.
type Figures [len(FigureNames)]float64

// Add adds other figures to f.
func (f *Figures) Add(other Figures) {
	for i := range f {
		f[i] += other[i]
	}
}

// A Line is the total of some calls of one kind. An engine can add lines up without knowing any price.
type Line struct {
	Kind
	Figures Figures
}

// Meter returns a line for each kind of call in a turn of an agent's, and at least one.
func Meter(agent string, turn *chroniclev1.Turn) []Line {
	var lines []Line
	facts, blank := factsOf(agent, turn), true
	indexes := map[Kind]int{}
	add := func(line Line) {
		if at, ok := indexes[line.Kind]; ok {
			lines[at].Figures.Add(line.Figures)
		} else {
			indexes[line.Kind], lines = len(lines), append(lines, line)
		}
	}
	for i, call := range turn.GetModelCalls() {
		line := lineOf(call, facts.termsOf(i, call))
		blank = blank && call.GetUsage() == nil
		if hour := float64(TokensOf(call).HourCacheWrite); hour > 0 && line.Terms.have(unbilled) {
			line.Figures[CacheWrite] -= hour
			add(line)
			line.Terms, line.Figures = line.Terms|hourCache, Figures{CacheWrite: hour}
		}
		add(line)
	}
	if len(lines) == 0 {
		lines = []Line{{}}
	}
	lines[0].Figures[Turns] = 1
	if blank {
		lines[0].Figures[BlankTurns] = 1
	}
	countModels(lines)
	return lines
}

// countModels sets ModelTurns on the first line of each model, however the lines spell it.
func countModels(lines []Line) {
	lines[0].Figures[ModelTurns] = 1
	if !slices.ContainsFunc(lines, func(l Line) bool { return l.Model != lines[0].Model }) {
		return // as in most turns, which need not pay for Canonical
	}
	seen := map[string]bool{}
	for i, line := range lines {
		if name := Canonical(line.Model); !seen[name] {
			seen[name], lines[i].Figures[ModelTurns] = true, 1
		}
	}
}

func lineOf(call *chroniclev1.ModelCall, terms Terms) Line {
	u, tokens := call.GetUsage(), TokensOf(call)
	line := Line{Kind: Kind{Model: call.GetModel(), Terms: terms}, Figures: Figures{
		Input: float64(u.GetInputTokens()), Output: float64(tokens.Output), CacheRead: float64(tokens.Cached), CacheWrite: float64(tokens.CacheWrite),
		Fresh: float64(tokens.Fresh), NanoAIU: float64(u.GetNanoAiu()), Premium: u.GetPremiumRequests(),
		Calls: 1, Requests: float64(max(1, call.GetRequestCount())),
	}}
	if u != nil {
		line.Terms |= when(u.InputTokens != nil, knownInput) | when(u.OutputTokens != nil, knownOutput) |
			when(u.CacheReadTokens != nil, knownCacheRead) | when(u.CacheWriteTokens != nil, knownCacheWrite) |
			when(u.NanoAiu != nil, knownNanoAIU) | when(u.PremiumRequests != nil, knownPremiumRequests)
	}
	if terms.have(inDollars) {
		line.Terms &^= knownNanoAIU
		line.Figures[NanoAIU] = float64(max(0, call.GetNanoDollars())) * nanoAIUPerNanoDollar
	}
	if size := sizeOf(call); terms.have(unbilled) && size > leastThreshold {
		line.Size = (size + thresholdStep - 1) / thresholdStep * thresholdStep
	}
	return line
}

// Thresholds returns the sizes above which some model costs more, in order.
func (t *Table) Thresholds() []int64 {
	var sizes []int64
	for _, models := range []map[string]model{t.merged().Models, t.merged().Providers} {
		for _, m := range models {
			if m.LongContext != nil {
				sizes = append(sizes, m.LongContext.Above)
			}
		}
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// Price returns what a line's calls cost between them, as Bill would have charged them. The charge has no Call.
func (t *Table) Price(line Line) Charge {
	count := func(figure int) int64 { return int64(min(line.Figures[figure], largestCount)) }
	known := func(flag Terms, figure int) *int64 {
		if !line.Terms.have(flag) {
			return nil
		}
		return new(count(figure))
	}
	used := &chroniclev1.Usage{
		InputTokens: known(knownInput, Input), OutputTokens: known(knownOutput, Output), NanoAiu: known(knownNanoAIU, NanoAIU),
		CacheReadTokens: known(knownCacheRead, CacheRead), CacheWriteTokens: known(knownCacheWrite, CacheWrite),
	}
	if line.Terms.have(knownPremiumRequests) {
		used.PremiumRequests = new(line.Figures[Premium])
	}
	if line.Terms.have(inDollars) {
		return Charge{Usage: used, Dollars: line.Figures[NanoAIU] / nanoAIUPerDollar}
	}
	tokens := Tokens{Fresh: count(Fresh), Cached: count(CacheRead), CacheWrite: count(CacheWrite), Output: count(Output)}
	if line.Terms.have(hourCache) {
		tokens.HourCacheWrite = tokens.CacheWrite
	}
	return t.charge(line.Kind, used, tokens, line.Figures[Calls])
}
