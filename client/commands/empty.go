package commands

import (
	"context"
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/present/render"
)

// nothingFound words an empty result. If there is no history at all, it says where logs are looked for.
func (a *app) nothingFound(ctx context.Context, p render.Printer, message string) {
	p.Printf("%s", message)
	l := a.opened
	stats, err := chroniclev1.NewSearchServiceClient(l.Local()).GetStats(ctx, &chroniclev1.GetStatsRequest{})
	if err != nil || stats.GetSessionCount() > 0 || l.Remote != nil {
		return
	}
	p.Printf("\nThere is no history on this machine yet. Chronicle looked in:")
	var places []string
	for _, source := range l.Indexer().Sources {
		places = append(places, source.Places(l.Machine)...)
	}
	slices.Sort(places)
	for _, place := range slices.Compact(places) {
		p.Printf("  %s", render.Line(place))
	}
	p.Printf("\nImport logs from elsewhere with `chronicle reindex PATH`, or look around with `chronicle demo`.")
}
