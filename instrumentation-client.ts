// Next.js calls this in the browser as each link, router.push or Back begins.
export { onNavigation as onRouterTransitionStart } from "@/components/shell/page-progress";
