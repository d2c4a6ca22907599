package insights

import (
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/insights/internal/passage"
)

// passageSessions is how many of the best sessions are read for a passage that answers.
const passageSessions = 3

// explain quotes the best passage of the first session that has one which answers, and reports false if none has.
func (in *inquiry) explain(ctx context.Context, findings []*chroniclev1.Finding) (bool, error) {
	for _, f := range findings[:min(len(findings), passageSessions)] {
		if f.GetScore() < nearBest*findings[0].GetScore() {
			break
		}
		var best passage.Passage
		err := in.eachPage(ctx, f.GetSession(), in.passes, func(turns []*chroniclev1.Turn) {
			if p, found := passage.Best(turns, in.Keywords); found && p.Score > best.Score {
				best = p
			}
		})
		if err != nil {
			return false, err
		} else if best.Turn != nil {
			in.Quote(f.GetSession(), best, findings)
			return true, nil
		}
	}
	return false, nil
}
