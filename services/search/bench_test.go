package search

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/store/storetest"
)

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1e3
}

// BenchmarkSharing gives the reader 2,000 sessions, and 50 colleagues 120 each, of which they share
// 100. Each round has new words, and takes one of each measurement, so that noise hits all alike.
func BenchmarkSharing(b *testing.B) {
	for name, start := range engines {
		b.Run(name, func(b *testing.B) {
			o, prose := start(b), storetest.NewProse()
			fill := func(owner string, sessions, shared int) {
				var uploads []*chroniclev1.Upload
				var shares []*chroniclev1.Share
				for i := range sessions {
					uploads = append(uploads, prose.Log(fmt.Sprint("s", i), 5, 100))
					shares = append(shares, &chroniclev1.Share{Owner: owner, SessionId: fmt.Sprint("s", i), Audience: accountstore.OrgAudience, CreateTime: timestamppb.New(o.clock())})
				}
				o.as(owner, member).put(uploads...)
				require.NoError(b, o.accountStore.Share(b.Context(), shares[:shared]...))
			}
			fill("reader", 2000, 0)
			for i := range 50 {
				fill(fmt.Sprint("colleague", i), 120, 100)
			}
			reader := o.made(o.as("reader", member), &chroniclev1.CreateTokenRequest{})
			verifier := o.verifier

			var personal, org, cached, uncached []time.Duration
			measure := func(times *[]time.Duration, work func()) {
				start := time.Now()
				work()
				*times = append(*times, time.Since(start))
			}
			for b.Loop() {
				query := fmt.Sprint("w", 20+len(org))
				if len(org)%2 == 0 {
					query += fmt.Sprint(" w", 500+len(org))
				}
				verifier.Clear()
				measure(&uncached, func() { must(verifier.Verify(b.Context(), reader.token)) })
				measure(&cached, func() { must(verifier.Verify(b.Context(), reader.token)) })
				measure(&personal, func() { must(reader.Search(reader.ctx, &chroniclev1.SearchRequest{Query: query})) })
				measure(&org, func() { must(reader.Search(reader.ctx, &chroniclev1.SearchRequest{Query: query, Scope: "org"})) })
			}
			b.ReportMetric(median(personal), "personal-ms")
			b.ReportMetric(median(org)/median(personal), "org/personal")
			b.ReportMetric(100*median(cached)/median(personal), "cached-token-%")
			b.ReportMetric(100*median(uncached)/median(personal), "uncached-token-%")
		})
	}
}
