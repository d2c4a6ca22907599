package gateway

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func TestMarkdownOnRequest(t *testing.T) {
	noon := timestamppb.New(time.Date(2026, 3, 3, 12, 0, 0, 0, time.UTC))
	responses := map[string]proto.Message{
		"standup": &chroniclev1.GetStandupResponse{Items: []*chroniclev1.StandupItem{{Owner: "ana", Summary: "Fire the kiln"}}},
		"idle":    &chroniclev1.GetStandupResponse{LastActiveTime: noon},
		"session": &chroniclev1.GetSessionResponse{Turns: []*chroniclev1.Turn{{Index: 1, Prompt: "Glaze"}}, NextPageToken: "more"},
		"list":    &chroniclev1.ListSessionsResponse{},
	}
	mux := newRESTMux()
	require.NoError(t, mux.HandlePath(http.MethodGet, "/{name}", func(w http.ResponseWriter, r *http.Request, path map[string]string) {
		_, marshaler := runtime.MarshalerForRequest(mux, r)
		if response := responses[path["name"]]; response != nil {
			runtime.ForwardResponseMessage(r.Context(), mux, marshaler, w, r, response)
		} else {
			runtime.HTTPError(r.Context(), mux, marshaler, w, r, status.Error(codes.NotFound, "no such session"))
		}
	}))
	for _, test := range []struct{ target, accept, kind, has, next string }{
		{"/standup", markdownType, markdownType, "- ana: Fire the kiln", ""},
		{"/standup", "", jsonType, `"ana"`, ""},
		{"/idle?tz=Pacific/Auckland", markdownType, markdownType, "Wed 4 March", ""},
		{"/idle?tz=Nowhere", markdownType, jsonType, "Nowhere", ""},
		{"/session", markdownType, markdownType, "## Turn 2", "more"},
		{"/list", markdownType, jsonType, `"sessions"`, ""},
		{"/missing", markdownType, jsonType, "no such session", ""},
	} {
		r, w := httptest.NewRequestWithContext(t.Context(), http.MethodGet, test.target, nil), httptest.NewRecorder()
		r.Header.Set("Accept", test.accept)
		mux.ServeHTTP(w, r)
		assert.Contains(t, w.Header().Get("Content-Type"), test.kind, test.target)
		assert.Contains(t, w.Body.String(), test.has, test.target)
		assert.Equal(t, test.next, w.Header().Get("Next-Page-Token"), test.target)
	}
}
