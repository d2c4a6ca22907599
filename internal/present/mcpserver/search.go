package mcpserver

import (
	"cmp"
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/filter"
)

type searchArguments struct {
	Query string `json:"query" jsonschema:"keywords, a file path, a branch, an error or 'PR 482'; double quotes make a phrase"`
	Filter
	Scoped
	Limit int32 `json:"limit,omitempty" jsonschema:"the most sessions to return; 5 by default"`
}

func (s *server) addSearch() {
	addTool(s, &mcp.Tool{
		Name: "search", Title: "Search past sessions",
		Description: "Find past coding-agent sessions that contain the given words, best first, with snippets and resume commands.",
	}, func(ctx context.Context, c *call, in searchArguments) error {
		found, err := chroniclev1.NewSearchServiceClient(s.Services).Search(ctx, filter.Apply(in.fields(c.tz), &chroniclev1.SearchRequest{Query: in.Query, Scope: in.Scope, Limit: cmp.Or(in.Limit, 5)}))
		if err != nil {
			return err
		}
		if len(found.GetHits()) == 0 {
			c.Printf("No session matches.")
			return nil
		}
		list, key := c.Hits, "id"
		if in.shared() {
			list, key = c.SharedHits, "id and owner"
		}
		list(found)
		c.next = fmt.Sprintf("That is %d of %d. To read one, call show with its %s.", len(found.GetHits()), found.GetTotal(), key)
		return nil
	})
	s.addPrompt("search", "Find past sessions by keyword, file, error or pull request",
		"call Chronicle's search tool, and list the sessions found with their dates and resume commands.",
		&mcp.PromptArgument{Name: "query", Description: "What to look for", Required: true})
}
