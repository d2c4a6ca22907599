package savings

import (
	"testing"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

func TestUnusedTools(t *testing.T) {
	loaded := func(tokens int64, kind chroniclev1.ToolKind) history.History {
		return historytest.Times(3, func(s *builder, _ int) {
			warm(s.Prompt("Tidy").Call(50_000, 0, 50_000, 0), 51_000).Tool(&chroniclev1.ToolCall{Kind: kind}).Last().ToolDefinitionTokens = tokens
		})
	}
	// 20k tokens above the built-in tools, written once and read once.
	saves(t, unusedTools, loaded(35_000, chroniclev1.ToolKind_TOOL_KIND_READ), 3*20_000*(3.75+0.30), estimate, "35k tokens", "6 calls", "`/mcp`")
	silent(t, unusedTools, loaded(35_000, chroniclev1.ToolKind_TOOL_KIND_MCP), "a server was used")
	silent(t, unusedTools, loaded(19_000, chroniclev1.ToolKind_TOOL_KIND_READ), "the definitions are small")
}
