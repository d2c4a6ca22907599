package ingest

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/otlp"
	"github.com/chronicle/chronicle/internal/platform/rpc"
	"github.com/chronicle/chronicle/internal/session/exclusion"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/services/ingest/internal/facts"
)

// UploadSessions implements IngestService.
func (s *Service) UploadSessions(ctx context.Context, request *chroniclev1.UploadSessionsRequest) (*chroniclev1.UploadSessionsResponse, error) {
	response := &chroniclev1.UploadSessionsResponse{}
	put := &chroniclev1.PutCopiesRequest{More: request.GetMore()}
	var pending []*chroniclev1.UploadResult
	for _, upload := range request.GetUploads() {
		result := s.prepare(upload)
		response.Results = append(response.Results, result)
		if result.GetOutcome() == chroniclev1.UploadOutcome_UPLOAD_OUTCOME_UNSPECIFIED {
			put.Uploads, pending = append(put.Uploads, upload), append(pending, result)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	stored, err := s.store.PutCopies(s.asIngest(ctx), put)
	if err != nil {
		return nil, err
	}
	var links []*chroniclev1.Span
	for i, result := range stored.GetResults() {
		proto.Merge(pending[i], result)
		if result.GetOutcome() == chroniclev1.UploadOutcome_UPLOAD_OUTCOME_STORED {
			s.turns.Add(ctx, int64(len(put.GetUploads()[i].GetTurns())))
			links = append(links, otlp.LinksOf(put.GetUploads()[i].GetCopy())...)
		}
	}
	// A subagent's telemetry, whether it has come or is yet to, belongs to the session whose log has its work.
	if err := s.putSpans(ctx, links, otlp.Refusals{}); err != nil {
		return nil, err
	}
	for _, result := range response.GetResults() {
		outcome := strings.ToLower(strings.TrimPrefix(result.GetOutcome().String(), "UPLOAD_OUTCOME_"))
		s.uploads.Add(ctx, 1, metric.WithAttributes(attribute.String("outcome", outcome)))
		s.secrets.Add(ctx, int64(result.GetSecretsMasked()))
	}
	return response, nil
}

// prepare makes an upload fit to store, in place. The result has an outcome only if it is not.
func (s *Service) prepare(upload *chroniclev1.Upload) *chroniclev1.UploadResult {
	c := upload.GetCopy()
	result := &chroniclev1.UploadResult{SessionId: limits.Cut(c.GetSession().GetId(), limits.Line)}
	if err := s.check(upload); err != nil {
		result.Outcome, result.Reason = chroniclev1.UploadOutcome_UPLOAD_OUTCOME_REJECTED, err.Error()
		return result
	}
	if rule := s.excludedBy(upload); rule != "" {
		result.Outcome, result.Reason = chroniclev1.UploadOutcome_UPLOAD_OUTCOME_EXCLUDED, "the organisation excludes "+rule
		return result
	}

	result.SecretsMasked = s.filter.Copy(c)
	for _, turn := range upload.GetTurns() {
		result.SecretsMasked += s.filter.Evidence(turn)
		facts.Derive(turn)
		result.SecretsMasked += s.filter.Turn(turn)
		if turn.GetHash() == 0 {
			turn.Hash = hashOf(turn)
			c.TurnHashes = append(c.TurnHashes, turn.GetHash())
		}
		if upload.GetStaged() {
			result.StagedTurnHashes = append(result.StagedTurnHashes, turn.GetHash())
		}
	}
	return result
}

func (s *Service) check(upload *chroniclev1.Upload) error {
	if err := rpc.Validate(upload); err != nil {
		return err
	}
	// Each is filtered alone, since an id that ends in "pwd" would make the next one look like a password.
	for _, name := range []string{upload.GetCopy().GetSession().GetId(), upload.GetCopy().GetMachine(), upload.GetCopy().GetLog()} {
		if _, masked := s.filter.Secrets.Redact(name); masked > 0 {
			return errors.New("the session's id looks like a secret")
		}
	}
	turns := len(upload.GetCopy().GetTurnHashes())
	for i, turn := range upload.GetTurns() {
		if !turn.GetTime().IsValid() {
			return fmt.Errorf("turns[%d].time: a valid time is required", i)
		}
		if turn.GetHash() == 0 {
			turns++
		}
	}
	if turns = max(turns, len(upload.GetCopy().GetAbandonedTurnHashes())+len(upload.GetCopy().GetDetachedTurnHashes())); turns > limits.SessionTurns {
		return fmt.Errorf("the session has %d turns, and the limit is %d", turns, limits.SessionTurns)
	}
	return nil
}

func (s *Service) excludedBy(upload *chroniclev1.Upload) string {
	session := upload.GetCopy().GetSession()
	described := &chroniclev1.SessionCopies{Agent: session.GetAgent()}
	exclusion.Describe(described, upload.GetCopy())
	for _, turn := range upload.GetTurns() {
		described.Repositories = append(described.Repositories, turn.GetRepository())
		described.Folders = append(described.Folders, turn.GetWorkspace().GetCwd())
		if upload.GetCopy().GetReaderVersion() == 0 {
			described.Folders = append(described.Folders, exclusion.FoldersOf(session.GetCwd(), turn.GetFiles())...)
		}
	}
	return exclusion.Reason(s.exclusions, described)
}

// hashOf names a filtered turn by its content. A new filter that leaves the content alone leaves
// the name alone too, so that nothing is synced again.
func hashOf(turn *chroniclev1.Turn) uint64 {
	version := turn.GetFilterVersion()
	turn.FilterVersion = ""
	encoded, _ := proto.Marshal(turn) // it was decoded from valid input, and is cut between characters
	turn.FilterVersion = version
	return xxhash.Sum64(encoded) | 1
}
