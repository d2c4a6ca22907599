package demo

import (
	"strings"
	"time"
)

func (w *week) web() {
	w.start(6*day+4*time.Hour, web, "fix/cart-badge", sonnet, "Cart badge shows a stale count").
		ask("the cart badge is wrong sometimes").search("badge", "cartCount", "useCart", "Header").
		read("src/header/Header.tsx", "src/header/Badge.tsx").edit("src/header/Badge.tsx").reply("The badge now caps its count at 99.").
		ask("No, that's not the problem. It keeps the old count after an item is removed.").
		read("src/cart/useCart.ts").edit("src/cart/useCart.ts").testWeb().commit("Refresh the cart badge after a removal").push().
		reply("Removing an item did not invalidate the cart query. It does now.")

	w.start(5*day+7*time.Hour, web, "feat/address-form", sonnet, "Validate the address form").
		ask("make the address form better").search("Address", "Form", "validate", "postcode").read("src/address/Form.tsx", "src/address/fields.ts").
		run("npm install formik yup", "added 14 packages").
		edit("src/address/Form.tsx", "src/address/fields.ts", "src/address/schema.ts", "src/address/Summary.tsx", "src/checkout/Shipping.tsx", "src/account/Addresses.tsx").
		reply("I rebuilt the form on Formik.").
		ask("No, undo that, I only wanted postcode validation. And use pnpm, not npm.").
		run("git checkout -- .", "").edit("src/address/fields.ts").testWeb().commit("Validate postcodes by country").push().
		reply("Postcodes are now checked against the selected country.")

	w.start(3*day+3*time.Hour, web, "feat/order-dates", sonnet, "Show order dates in the customer's zone").
		ask("the order dates look off, fix it").search("formatDate", "orderDate", "Intl", "createdAt").read("src/orders/List.tsx", "src/orders/dates.ts").
		run("npm install moment-timezone", "added 2 packages").abort().
		ask("Stop, use pnpm not npm. We don't need a library for this either, Intl can do it.").
		edit("src/orders/dates.ts").testWeb().commit("Show order dates in the customer's time zone").push().
		reply("Dates are now formatted with Intl.DateTimeFormat in the customer's zone.")

	w.start(day+6*time.Hour, web, "fix/search-crash", sonnet, "Search page crashes on an empty result").
		ask("src/search/Results.tsx crashes with TypeError: Cannot read properties of undefined (reading 'facets'). The browser's console:\n"+
			strings.Repeat("    at Results (src/search/Results.tsx:48:21)\n    at renderWithHooks (react-dom.development.js:15486:18)\n", 300)).
		read("src/search/Results.tsx").edit("src/search/Results.tsx").run("pnpm vitest run", "Tests  213 passed (213)").
		reply("The API leaves `facets` out of an empty result, and the page now allows for that.").
		ask("commit and push").commit("Allow for missing facets in an empty search result").push().reply("Pushed.")

	w.start(5*time.Hour, web, "perf/product-images", sonnet, "Lazy-load product images").
		ask("Lazy-load the images below the fold in src/catalog/Grid.tsx. The tests should still pass.").
		read("src/catalog/Grid.tsx", "src/catalog/Image.tsx").edit("src/catalog/Grid.tsx", "src/catalog/Image.tsx").testWeb().
		commit("Lazy-load product images below the fold").reply("The first row loads eagerly, and the rest as it scrolls into view.").
		ask("open a PR").openPull(1207, "Lazy-load product images below the fold").reply("Opened PR #1207.")
}

// testWeb guesses the test command wrong before it gets it right.
func (s *session) testWeb() *session {
	return s.fail("npm test", `npm error Missing script: "test"`).read("package.json").run("pnpm vitest run", "Tests  212 passed (212)")
}
