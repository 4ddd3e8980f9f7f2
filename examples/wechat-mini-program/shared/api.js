// Calls to /api/v1. Whenever there is no good token, WeChat's sign-in gets a new one.

const config = require("../config.js");
const { wordsIn } = require("./words.js");

/** @typedef {{token: string, user: string, binding: string, thread: string}} Account */
/** @typedef {Error & {status?: number, code?: string, details?: any}} Failure Its status is 0 if no answer came. */
/** @typedef {"GET" | "POST" | "DELETE"} Method */

/** @type {Promise<Account> | null} */
let signingIn = null;

/** @returns {Account | null} */
function account() {
  return wx.getStorageSync("account") || null;
}

/** @returns {Failure} */
function failure(status, code, message, details = {}) {
  return Object.assign(new Error(message), { status, code, details });
}

/** @param {Method} method @returns {Promise<any>} */
function request(method, path, data, token = "") {
  const header = { "Accept-Language": wx.getAppBaseInfo().language };
  if (token) header.Authorization = `Bearer ${token}`;
  return new Promise((resolve, reject) => {
    const unreached = (why) => reject(failure(0, "offline", `${wordsIn().offline} (${why})`));
    wx.request({
      url: `${config.server.replace(/\/$/, "")}/api/v1${path}`,
      method,
      data,
      header,
      success({ statusCode, data: body }) {
        const error = /** @type {any} */ (body)?.error;
        if (statusCode < 300) resolve(body);
        else if (error?.code) reject(failure(statusCode, error.code, error.message, error.details));
        else if (statusCode >= 500) unreached(`HTTP ${statusCode}`); // A proxy's own page.
        else reject(failure(statusCode, "proxy", `HTTP ${statusCode}`));
      },
      fail: ({ errMsg }) => unreached(errMsg),
    });
  });
}

/** @param {string} [bindingCode] @returns {Promise<Account>} */
async function signIn(bindingCode) {
  const { code } = await wx.login().catch(({ errMsg }) => Promise.reject(failure(0, "offline", errMsg)));
  const signedIn = await request("POST", "/sign-in/mini-program", { login_code: code, binding_code: bindingCode });
  wx.setStorageSync("account", signedIn);
  return signedIn;
}

/** Calls that are made together share one sign-in. */
function signInAgain() {
  if (!signingIn) {
    signingIn = signIn().finally(() => {
      signingIn = null;
    });
  }
  return signingIn;
}

/** @param {Method} method @param {string} path @param {object} [data] A GET's is its query. */
async function call(method, path, data) {
  const { token, user } = account() || (await signInAgain());
  try {
    return await request(method, path, data, token);
  } catch (error) {
    if (error.status !== 401) throw error;
    const renewed = await signInAgain();
    // Another device may have bound this WeChat to another account, where this write does not belong.
    if (method !== "GET" && renewed.user !== user) throw error;
    return request(method, path, data, renewed.token);
  }
}

module.exports = { account, call, signIn };
