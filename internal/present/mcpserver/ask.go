package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/filter"
)

type askArguments struct {
	Question string `json:"question" jsonschema:"in English, such as 'What files did I edit yesterday?' or 'Have I worked on payments?'"`
	Filter
	Scoped
}

func (s *server) addAsk() {
	addTool(s, &mcp.Tool{
		Name: "ask", Title: "Ask about past work",
		Description: "Answer a question about the user's past coding-agent sessions, with sources. Unlike search, it goes by meaning.",
	}, func(ctx context.Context, c *call, in askArguments) error {
		answer, err := chroniclev1.NewAskServiceClient(s.Services).Ask(ctx, filter.Apply(in.fields(c.tz), &chroniclev1.AskRequest{Question: in.Question, Scope: in.Scope}))
		if err == nil {
			c.Answer(answer, in.shared())
		}
		return err
	})
}
