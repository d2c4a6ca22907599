package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var sinceArgument = &mcp.PromptArgument{Name: "since", Description: "The start of the period, such as friday or 7d"}

// addPrompt registers a slash command. It asks the model to call a tool, so that history reaches
// the model as a tool's result and never in the user's own voice.
func (s *server) addPrompt(name, description, request string, arguments ...*mcp.PromptArgument) {
	prompt := &mcp.Prompt{Name: name, Description: description, Arguments: arguments}
	s.AddPrompt(prompt, func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		// By its start, ingest knows a turn that only calls Chronicle, and keeps it out of reports.
		text := fmt.Sprintf("@chronicle %s: %s", name, request)
		for _, argument := range arguments {
			if value := strings.TrimSpace(r.Params.Arguments[argument.Name]); value != "" {
				text += fmt.Sprintf("\nPass %s = %q.", argument.Name, value)
			} else if argument.Required {
				return nil, fmt.Errorf("the %s prompt needs a %s", name, argument.Name)
			}
		}
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: text}}}}, nil
	})
}
