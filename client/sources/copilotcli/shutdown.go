package copilotcli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/chronicle/chronicle/client/sources/internal/apportion"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// The counters that a shutdown has for each model.
const (
	inputTokens = iota
	outputTokens
	cacheReadTokens
	cacheWriteTokens
	requestCount
	modelNanoAIU
	modelPremium
	counters
)

// A modelTotal is one model's counters. Nil is unknown.
type modelTotal [counters]*int64

func readTotals(metrics rawjson.Value) map[string]modelTotal {
	totals := map[string]modelTotal{}
	for id, m := range metrics.Members() {
		usage, requests := m.Get("usage"), m.Get("requests")
		model := extract.Model(id.Head(256).Decode())
		total := totals[model]
		for i, n := range (modelTotal{
			inputTokens:      extract.Tokens(usage.Get("inputTokens")),
			outputTokens:     extract.Tokens(usage.Get("outputTokens")),
			cacheReadTokens:  extract.Tokens(usage.Get("cacheReadTokens")),
			cacheWriteTokens: extract.Tokens(usage.Get("cacheWriteTokens")),
			requestCount:     extract.Tokens(requests.Get("count")),
			modelNanoAIU:     extract.NanoAIU(m.Get("totalNanoAiu")),
			modelPremium:     micro(extract.Requests(requests.Get("cost"))),
		}) {
			total[i] = extract.Sum(total[i], n)
		}
		if totals[model] = total; len(totals) == maxShares {
			break
		}
	}
	return totals
}

func sumOf(totals map[string]modelTotal, counter int) (sum *int64) {
	for _, total := range totals {
		sum = extract.Sum(sum, total[counter])
	}
	return sum
}

// keepsRunningTotals reports whether a version is known to carry its counters over a resume.
func keepsRunningTotals(version string) bool {
	var major, minor, patch int
	_, err := fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch)
	return err == nil && slices.Compare([]int{major, minor, patch}, []int{1, 0, 78}) >= 0
}

func (l *ledger) addShutdown(e *event) {
	if l.run == len(l.stints) {
		l.stint(e)
	}
	for _, s := range l.stints[l.run:] {
		s.toolTokens = extract.OrZero(extract.Tokens(e.data.Get("toolDefinitionsTokens")))
	}
	totals := readTotals(e.data.Get("modelMetrics"))
	fromRecords := l.recorded || e.data.Get("usageAccountingWatermarks") != nil
	cumulative := fromRecords || l.isCumulative(totals)
	added := totals
	if cumulative {
		added = since(l.previous, totals)
	}
	first := l.firstCovered(added, cumulative)
	if !fromRecords {
		spreadTotals(added, l.stints[first:])
	}

	nano := cmp.Or(extract.NanoAIU(e.data.Get("totalNanoAiu")), sumOf(totals, modelNanoAIU))
	requests := cmp.Or(micro(extract.Requests(e.data.Get("totalPremiumRequests"))), sumOf(totals, modelPremium))
	l.nanoAIU.readFinal(nano, first, len(l.stints), cumulative)
	l.premium.readFinal(requests, first, len(l.stints), cumulative)

	if len(totals) > 0 {
		l.previous = totals
	}
	l.unsettled = len(l.stints)
	l.startRun()
}

// isCumulative tells totals that include earlier runs from totals of one run. Versions differ, and a
// session can be resumed by a newer one than it names, so the messages' own output tokens decide.
func (l *ledger) isCumulative(totals map[string]modelTotal) bool {
	before, reported := extract.OrZero(sumOf(l.previous, outputTokens)), extract.OrZero(sumOf(totals, outputTokens))
	ofRun, ok := statedOutput(l.stints[l.run:])
	if !ok || before == 0 {
		return l.cumulative
	}
	unsettled, _ := statedOutput(l.stints[l.unsettled:])
	return min(distance(reported, before+ofRun), distance(reported, before+unsettled)) < distance(reported, ofRun)
}

// firstCovered returns the first stint that a shutdown accounts for. A run that crashed before this one
// may or may not be in its totals.
func (l *ledger) firstCovered(added map[string]modelTotal, cumulative bool) int {
	reported := extract.OrZero(sumOf(added, outputTokens))
	ofRun, _ := statedOutput(l.stints[l.run:])
	includesCrashed := cumulative
	if unsettled, ok := statedOutput(l.stints[l.unsettled:]); ok {
		includesCrashed = distance(reported, unsettled) < distance(reported, ofRun)
	}
	if includesCrashed {
		return l.unsettled
	}
	return l.run
}

// statedOutput sums the output tokens of messages. It reports false if there are messages and none has any.
func statedOutput(stints []*stint) (sum int64, ok bool) {
	var messages, silent int64
	for _, s := range stints {
		for _, sh := range s.shares {
			sum, messages, silent = sum+sh.output, messages+sh.messages, silent+sh.silent
		}
	}
	return sum, messages == 0 || silent < messages
}

func distance(a, b int64) int64 { return max(a-b, b-a) }

// since returns what cumulative totals add to the previous ones. A model whose tokens fell has started
// a new count.
func since(previous, totals map[string]modelTotal) map[string]modelTotal {
	added := map[string]modelTotal{}
	for model, total := range totals {
		base := previous[model]
		fell := func(i int) bool { return total[i] != nil && *total[i] < extract.OrZero(base[i]) }
		if fell(inputTokens) || fell(outputTokens) {
			base = modelTotal{}
		}
		grew := false
		for i, n := range total {
			if n != nil {
				total[i] = new(max(*n-extract.OrZero(base[i]), 0))
				grew = grew || *total[i] > 0
			}
		}
		if grew {
			added[model] = total
		}
	}
	return added
}

// spreadTotals divides each model's total among its shares of the stints.
func spreadTotals(totals map[string]modelTotal, stints []*stint) {
	if len(totals) == 0 {
		return
	}
	// The busiest model first, as it is the likeliest author of a message that names none.
	models := slices.SortedFunc(maps.Keys(totals), func(a, b string) int {
		return cmp.Or(cmp.Compare(extract.OrZero(totals[b][outputTokens]), extract.OrZero(totals[a][outputTokens])), cmp.Compare(a, b))
	})
	byModel := map[string][]*share{}
	var strays []*share
	for _, s := range stints {
		for _, sh := range s.shares {
			if _, ok := totals[sh.model]; ok && !sh.compaction {
				byModel[sh.model] = append(byModel[sh.model], sh)
			} else if !sh.compaction {
				strays = append(strays, sh)
			}
		}
	}
	// Shares under a name that the totals lack go to a model that has no shares, lest they count twice.
	heir := models[max(slices.IndexFunc(models, func(m string) bool { return byModel[m] == nil }), 0)]
	unclaimed := byModel[heir] == nil
	for _, sh := range strays {
		if sh.guessed || unclaimed {
			sh.model = heir
			byModel[heir] = append(byModel[heir], sh)
		}
	}
	for _, model := range models {
		shares := byModel[model]
		if shares == nil {
			for _, s := range likelyUsers(stints) {
				shares = append(shares, s.share(shareKey{model: model}, s.time))
			}
		}
		spreadTotal(totals[model], shares)
	}
}

// likelyUsers picks the stints to charge for a model that no message names: those with subagents, if any.
func likelyUsers(stints []*stint) []*stint {
	withSubagents := slices.DeleteFunc(slices.Clone(stints), func(s *stint) bool {
		return !slices.ContainsFunc(s.shares, func(sh *share) bool { return sh.bySubagent })
	})
	if len(withSubagents) > 0 {
		return withSubagents
	}
	return stints
}

// spreadTotal divides output by what the messages state, and the rest by the number of calls, since each
// call sends the context again.
func spreadTotal(total modelTotal, shares []*share) {
	calls := func(sh *share) int64 { return sh.messages }
	outputs := calls
	if !slices.ContainsFunc(shares, func(sh *share) bool { return sh.silent > 0 }) {
		outputs = func(sh *share) int64 { return sh.output }
	}
	// Dividing the uncached input on its own keeps each share's cached tokens within its input.
	cached := extract.OrZero(total[cacheReadTokens]) + extract.OrZero(total[cacheWriteTokens])
	splitInput := total[inputTokens] != nil && cached <= *total[inputTokens]
	if splitInput {
		total[inputTokens] = new(*total[inputTokens] - cached)
	}

	parts := make([]modelTotal, len(shares))
	for counter, n := range total {
		if n == nil {
			continue
		}
		by := calls
		if counter == outputTokens {
			by = outputs
		}
		for i, part := range apportion.Among(*n, shares, by) {
			parts[i][counter] = new(part)
		}
	}
	for i, sh := range shares {
		p := parts[i]
		if splitInput {
			*p[inputTokens] += extract.OrZero(p[cacheReadTokens]) + extract.OrZero(p[cacheWriteTokens])
		}
		addUsage(&sh.usage, &chroniclev1.Usage{
			InputTokens: p[inputTokens], OutputTokens: p[outputTokens],
			CacheReadTokens: p[cacheReadTokens], CacheWriteTokens: p[cacheWriteTokens],
		})
		if known(&sh.usage) {
			sh.basis = chroniclev1.UsageBasis_USAGE_BASIS_SPREAD
		}
		sh.requests += extract.OrZero(p[requestCount])
		sh.cost[nanoAIU].weight += extract.OrZero(p[modelNanoAIU])
		sh.cost[premium].weight += extract.OrZero(p[modelPremium])
	}
}
