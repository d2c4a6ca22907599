package mcpserver

import (
	"cmp"
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/filter"
)

type costArguments struct {
	By string `json:"by,omitempty" jsonschema:"what a row is: day (the default), model, repository, branch, agent, session or pr"`
	PR string `json:"pr,omitempty" jsonschema:"only the work on this pull request: 482 or acme/shop#482"`
	Filter
	Limit int32 `json:"limit,omitempty" jsonschema:"the most rows to return; 31 by default"`
}

func (s *server) addCost() {
	addTool(s, &mcp.Tool{
		Name: "cost", Title: "What past sessions cost",
		Description: "The tokens, AI credits and dollars that the user's sessions cost. The last 30 days by default.",
	}, func(ctx context.Context, c *call, in costArguments) error {
		report, err := chroniclev1.NewInsightsServiceClient(s.Services).GetCost(ctx, filter.Apply(in.fields(c.tz), &chroniclev1.GetCostRequest{By: in.By, Pr: in.PR, Limit: cmp.Or(in.Limit, 31)}))
		switch {
		case err != nil:
		case len(report.GetRows()) == 0:
			c.Printf("No work in this period (%s).", c.Span(report.GetPeriod()))
		default:
			c.Cost(report, in.PR)
		}
		return err
	})
}
