package config

// Insights is how reports put a price on usage.
type Insights struct {
	PricesFile string  `yaml:"prices_file"`
	Billing    Billing `yaml:"billing"`
}

// Billing is how work is paid for since Copilot began to bill by the token.
type Billing string

// The values of Billing.
const (
	// BillingAuto goes by what each log shows, and else by AI credits.
	BillingAuto Billing = "auto"
	// BillingPremiumRequests is for annual plans, whose logs can show credits that were never billed.
	BillingPremiumRequests Billing = "premium-requests"
)

func (i Insights) validate(v *faults) {
	v.check(i.Billing == BillingAuto || i.Billing == BillingPremiumRequests, "insights.billing", "must be %s or %s", BillingAuto, BillingPremiumRequests)
}
