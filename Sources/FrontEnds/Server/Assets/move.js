// Leads from the address that the server printed to its private name, where the browser has its cookie.
// Unlike a cookie, what is stored here is kept from other ports.

const onward = document.getElementById("onward");
if (onward) localStorage.setItem("home", onward.origin);

const home = localStorage.getItem("home");
if (home) location.replace((onward?.href ?? home + location.pathname + location.search) + location.hash);
