package elastic

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	"github.com/chronicle/chronicle/services/search/internal/index/analysis"
)

var (
	//go:embed sessions.json
	sessionsMapping []byte
	//go:embed records.json
	recordsMapping []byte
)

// A version says how an index of sessions was written.
type version struct {
	// Format goes up with every change to sessions.json or to the documents. Migrate then rebuilds the index.
	Format   int `json:"format"`
	Analyzer int `json:"analyzer"`
}

var current = version{Format: 4, Analyzer: analysis.Version}

func (v version) newerThan(other version) bool {
	return v.Format > other.Format || v.Format == other.Format && v.Analyzer > other.Analyzer
}

// writeAlias names the alias through which this release writes to an index. It exists only if the
// index does and has this release's version, so no write lands in an index that it was not
// worked out for, whether a rebuild or an upgrade is under way.
func (s *Store) writeAlias(index string) string {
	return fmt.Sprintf("%s-write-%d.%d", index, s.version.Format, s.version.Analyzer)
}

// startTimeout is how long new indices may take to get their shards.
const startTimeout = 30 * time.Second

// prepare creates what is missing. Replicas that start together all try to create the same
// indices, each with its aliases in one step, and it does not matter which of them succeeds.
func (s *Store) prepare(ctx context.Context) error {
	if err := s.ensure(ctx, s.sessions, s.createSessions); err != nil {
		return err
	}
	if err := s.ensure(ctx, s.records, s.creator(recordsMapping, 1)); err != nil {
		return err
	}
	if err := s.ensure(ctx, s.spans(), s.creator(spansMapping, max(1, s.settings.Shards))); err != nil {
		return err
	}
	if stored, err := s.describe(ctx, s.sessions); err != nil {
		return err
	} else if stored.newerThan(s.version) {
		return fmt.Errorf("the index has format %d.%d and this release reads up to %d.%d; upgrade Chronicle",
			stored.Format, stored.Analyzer, s.version.Format, s.version.Analyzer)
	}
	for deadline := time.Now().Add(startTimeout); ; {
		if err := s.Ping(ctx); err == nil || time.Now().After(deadline) {
			return err
		}
		if err := pause(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
}

// A creator creates an index with some aliases.
type creator func(ctx context.Context, index string, aliases object) error

func (s *Store) ensure(ctx context.Context, alias string, create creator) error {
	if _, err := s.describe(ctx, alias); !refusedWith(err, http.StatusNotFound) {
		return err
	}
	// Only one index can be an alias's write index, so it never comes to have two.
	err := create(ctx, alias+"-1", object{alias: object{"is_write_index": true}})
	if _, missing := s.describe(ctx, alias); err != nil && missing != nil {
		return err
	}
	return nil
}

func (s *Store) creator(mapping []byte, shards int) creator {
	return func(ctx context.Context, index string, aliases object) error {
		return s.create(ctx, index, s.definition(mapping, shards, aliases))
	}
}

// create creates an index. Its error has the engine's reason, since the request holds nobody's text.
func (s *Store) create(ctx context.Context, index string, definition object) error {
	err := s.do(ctx, esapi.IndicesCreateRequest{Index: index, Body: encode(definition)}, nil)
	if err == nil {
		return nil
	}
	if refused, ok := errors.AsType[*refusal](err); ok && !strings.Contains(err.Error(), refused.Reason) {
		err = fmt.Errorf("%w: %s", err, refused.Reason)
	}
	if strings.Contains(err.Error(), "serverless mode") {
		err = fmt.Errorf("%w; Chronicle cannot run on Elastic Cloud Serverless, which has no custom routing: use Elastic Cloud Hosted, or a cluster of your own", err)
	}
	return fmt.Errorf("create the index %s: %w", index, err)
}

// createSessions creates an index of sessions, with the first kind of vector field that the engine takes.
func (s *Store) createSessions(ctx context.Context, index string, aliases object) (err error) {
	aliases[s.writeAlias(index)] = object{}
	for _, field := range []vectorField{denseVector, knnVector, noVectorField} {
		definition := s.definition(sessionsMapping, max(1, s.settings.Shards), aliases)
		definition["mappings"].(object)["_meta"] = s.version
		// A write that must be seen at once asks for a refresh. The engine's own, every second, would slow a long sync down.
		definition["settings"].(object)["refresh_interval"] = "15s"
		field.addTo(definition)
		if err = s.create(ctx, index, definition); !refusedWith(err, http.StatusBadRequest) {
			break
		}
	}
	return err
}

func (s *Store) definition(mapping []byte, shards int, aliases object) object {
	var mappings object
	_ = json.Unmarshal(mapping, &mappings) // it is embedded, and no test would pass if it were malformed
	settings := object{"number_of_shards": shards, "merge.policy.expunge_deletes_allowed": 0}
	if s.settings.Replicas > 0 {
		settings["number_of_replicas"] = s.settings.Replicas
	} else {
		settings["auto_expand_replicas"] = "0-1"
	}
	return object{"settings": settings, "mappings": mappings, "aliases": aliases}
}

// A description is what the engine says of an index.
type description struct {
	version
	name    string
	vectors vectorField
}

// describe returns the index behind an alias.
func (s *Store) describe(ctx context.Context, alias string) (description, error) {
	var reply map[string]struct {
		Mappings struct {
			Meta       version `json:"_meta"`
			Properties struct {
				Passages struct {
					Properties struct{ Vector struct{ Type vectorField } }
				}
			}
		}
	}
	if err := s.do(ctx, esapi.IndicesGetMappingRequest{Index: []string{alias}}, &reply); err != nil {
		return description{}, err
	}
	for name, index := range reply {
		if len(reply) == 1 && name != alias {
			return description{index.Mappings.Meta, name, index.Mappings.Properties.Passages.Properties.Vector.Type}, nil
		}
	}
	return description{}, fmt.Errorf("%s must be an alias of one index; choose another elasticsearch.index_prefix", alias)
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
