package savings

import (
	"fmt"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/shell"
	"github.com/chronicle/chronicle/services/insights/internal/prose"
)

// hugeOutput finds commands and MCP tools whose output floods the context.
func hugeOutput(l *ledger) (*chroniclev1.Tip, bool) {
	const leastBytes, keptBytes, fewestCalls = 20_000, 4_000, 2
	var r replay
	dollars, worst := map[string]float64{}, ""
	for _, s := range l.sessions {
		for _, t := range s.turns {
			for _, call := range t.GetToolCalls() {
				if call.GetOutputSize() < leastBytes || call.GetBySubagent() {
					continue
				}
				name, before := noisy(call), r.dollars
				if name == "" || !r.dropFromOutput(s, t, (call.GetOutputSize()-keptBytes)/bytesPerToken) {
					continue
				}
				if dollars[name] += r.dollars - before; dollars[name] > dollars[worst] {
					worst = name
				}
			}
		}
	}
	if r.cases < fewestCalls {
		return nil, false
	}
	return r.finish(&chroniclev1.Tip{
		Title:   "Keep long tool output out of the context",
		Finding: fmt.Sprintf("%s returned 20 KB or more, which later calls paid for again. The costliest was %s.", prose.Count(r.cases, "tool call"), prose.Code(worst)),
		Advice: fmt.Sprintf("Add to %s: “Keep the output of %s short: ask for less, or filter it down to the failures and the summary.”",
			r.evidence().Agent().Instructions, prose.Code(worst)),
	}, r.perToken("past each output's first 4 KB")), true
}

// noisy names a call whose output is a by-product. It returns "" for one that was made to read something.
func noisy(call *chroniclev1.ToolCall) string {
	if call.GetKind() == chroniclev1.ToolKind_TOOL_KIND_MCP {
		return call.GetName()
	}
	c, _ := shell.Main(call.GetCommand())
	return c.String()
}
